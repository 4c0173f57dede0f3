#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "options/configuration.hpp"
#include "options/option.hpp"
#include "pinhole/batch.hpp"

// The options that several commands have. Each writes into what it is given, which must outlive it.
namespace pinhole {

struct CommonArguments {
  Configuration configuration;
  Inputs given;  ///< Use `inputs()`, which adds what pinhole.toml says of each.
  RunOptions run;
  bool stats = false;
  bool quiet = false;

  Inputs inputs() const;
};

enum class InputCount : std::uint8_t { one, many };

/// INPUT, then a command's `own` options, then those of every command that renders.
Options with_common_options(CommonArguments& common, InputCount count, Options own);

/// The options that can change a pixel.
Options view_options(ViewOptions& options);
/// `--config` and `--no-config`. They take nothing, since the file is chosen before any option is.
Options config_options();
Option exclude_option(std::vector<std::string>& globs);
Option threads_option(int& threads);
Option strict_option(bool& strict);
/// `--shard K/N`, of the `things` that the help names.
Option shard_option(const std::string& things, std::function<void(Shard)> take);

}  // namespace pinhole
