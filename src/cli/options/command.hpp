#pragma once

#include <functional>
#include <string>
#include <vector>

// Commands describe themselves as plain data. The parser, the help, the keys of pinhole.toml, the
// man page and the shell completions are all made from it.
namespace pinhole::cli {

class Configuration;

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
  bool takes_path() const;
  /// Its name in pinhole.toml: "output", or "inputs" for an INPUT that repeats.
  std::string key() const;
};

struct Command {
  std::string name;
  std::string summary;
  std::vector<Option> options;  ///< Positional ones are required.
  std::vector<std::string> examples;
  std::function<ExitStatus()> run;  ///< Shares the parsed values with the options' `take`.
  /// Set for a command that reads pinhole.toml, whose options then include `config_options`.
  Configuration* configuration = nullptr;
};

/// What `--help` prints.
std::string help_text(const std::vector<Command>& commands);
std::string help_text(const Command& command);

/// Parses the arguments and runs the command that they name.
ExitStatus run_command_line(const std::vector<Command>& commands, int argc, char** argv);

}  // namespace pinhole::cli
