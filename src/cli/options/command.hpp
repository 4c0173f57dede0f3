#pragma once

#include <functional>
#include <string>
#include <vector>

// Commands describe themselves as plain data. The parser, the man page and the shell completions
// are all made from it, and only one file pays for compiling CLI11.
namespace pinhole::cli {

inline constexpr const char* kProgramSummary =
    "pinhole renders scenes and models to images on the CPU, and compares images.";
inline constexpr const char* kExitStatusSummary =
    "0 success or no difference, 1 a difference, 2 an error.";

enum class ExitStatus { success = 0, difference = 1, error = 2 };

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
};

struct Command {
  std::string name;
  std::string summary;
  std::vector<Option> options;  ///< Positional ones are required.
  std::vector<std::string> examples;
  std::function<ExitStatus()> run;  ///< Shares the parsed values with the options' `take`.
};

/// Parses the arguments and runs the command that they name.
ExitStatus run_command_line(const std::vector<Command>& commands, int argc, char** argv);

}  // namespace pinhole::cli
