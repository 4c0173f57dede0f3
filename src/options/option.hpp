#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "pinhole/compare.hpp"
#include "view/option_values.hpp"

// An option as plain data. The command line's parser, the keys of pinhole.toml, the help, the man
// page and the shell completions are all made from lists of these.
namespace pinhole {

using option_values::parse_choice;
using option_values::parse_integer;
using option_values::parse_number;
using option_values::split;

struct Option {
  /// "-o,--output", or "INPUT" for a positional argument.
  std::string names;
  /// "PATH". Empty for a flag or a positional argument.
  std::string value_name;
  std::string help;
  /// Called for each value given, and with "" for a flag. An Error from it gets the option's name.
  std::function<void(const std::string& value)> take;
  bool repeats = false;
  /// For completion; `take` does the checking.
  std::vector<std::string> choices = {};

  bool is_positional() const { return names.front() != '-'; }
  bool is_flag() const { return !is_positional() && value_name.empty(); }
  bool takes_path() const;
  /// Its name in pinhole.toml: "output", or "inputs" for an INPUT that repeats.
  std::string key() const;
};

using Options = std::vector<Option>;

Option flag(std::string names, std::string help, bool& is_set);
/// Its value is a path that is not empty.
Option path_option(std::string names, std::string value_name, std::string help,
                   std::filesystem::path& path);
/// It may repeat, and each value is added to `globs`.
Option glob_option(std::string names, std::string help, std::vector<std::string>& globs);

void add_options(Options& list, Options more);

/// "x,y,width,height", each at most `most`.
ImageRegion parse_region(std::string_view text, int most);

}  // namespace pinhole
