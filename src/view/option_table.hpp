#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "pinhole/view.hpp"

// The one list of the options in ViewOptions. The command line, pinhole.toml, `set_option` and the
// hash of `--resume` are all made from it.
namespace pinhole {

struct ViewOption {
  std::string names;       ///< "--size", or "-D,--define".
  std::string value_name;  ///< Empty for a flag.
  std::string help;
  /// Throws Error with what was expected. A flag gets "".
  std::function<void(ViewOptions& options, std::string_view text)> set;
  /// The value in a form that differs wherever the pixels can; empty if it was not given.
  std::function<std::string(const ViewOptions& options)> text;
  bool repeats = false;
  std::vector<std::string> choices = {};  ///< For completion; `set` does the checking.
};

/// Those for any input, then those for model files.
const std::vector<ViewOption>& view_option_table();

/// The names of the options for model files that are set.
std::vector<std::string> model_options_given(const ModelOptions& model);

/// The same text for any two sets of options that ask for the same pixels of an input and view.
std::string pixel_options_text(const ViewOptions& options);

}  // namespace pinhole
