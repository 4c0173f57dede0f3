#pragma once

#include "options/common_options.hpp"
#include "pinhole/check.hpp"
#include "pinhole/diff.hpp"

// What `check` and `diff` can be told.
namespace pinhole {

struct CheckArguments : CommonArguments {
  CheckRequest given_request;
  bool json = false;

  /// With the rules of pinhole.toml. Throws Error for options that make no sense together.
  CheckRequest request() const;
};

struct DiffArguments : CommonArguments {
  DiffRequest given_request;
  bool json = false;

  /// As for CheckArguments.
  DiffRequest request() const;
};

Options options_of(CheckArguments& arguments);
Options options_of(DiffArguments& arguments);

// The options of `check` and of `diff` that decide a verdict, which a [[rule]] may set too.
Options rule_options(InputRules& rules);
Options pair_options(PairOptions& pair);

}  // namespace pinhole
