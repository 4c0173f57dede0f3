#pragma once

#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "options/common_options.hpp"

namespace pinhole::cli {

inline constexpr const char* kProgramSummary =
    "pinhole renders scenes and models to images on the CPU, and compares images.";
inline constexpr const char* kExitStatusSummary =
    "0 success or no difference, 1 a difference, 2 an error.";

enum class ExitStatus { success = 0, difference = 1, error = 2 };

struct Command {
  std::string name;
  std::string summary;
  Options options;  ///< Positional ones are required.
  std::vector<std::string> examples;
  std::function<ExitStatus()> run;    ///< Shares the parsed values with the options' `take`.
  CommonArguments* common = nullptr;  ///< Set for a command that reads inputs, and pinhole.toml.
};

/// A command that reads inputs, with the options of its `Arguments`.
template <class Arguments>
Command make_command(std::string name, std::string summary, std::vector<std::string> examples,
                     ExitStatus (*run)(const Arguments&)) {
  const auto arguments = std::make_shared<Arguments>();
  return {std::move(name),
          std::move(summary),
          options_of(*arguments),
          std::move(examples),
          [arguments, run] { return run(*arguments); },
          arguments.get()};
}

/// What `--help` prints.
std::string help_text(const std::vector<Command>& commands);
std::string help_text(const Command& command);

/// Parses the arguments and runs the command that they name.
ExitStatus run_command_line(const std::vector<Command>& commands, int argc, char** argv);

}  // namespace pinhole::cli
