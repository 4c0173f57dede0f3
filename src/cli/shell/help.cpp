#include <fmt/core.h>

#include "cli/shell/command.hpp"

namespace pinhole::cli {
namespace {

std::string row(const std::string& term, std::string_view meaning) {
  constexpr std::size_t kTermWidth = 28;
  if (term.size() < kTermWidth) return fmt::format("  {:{}}{}\n", term, kTermWidth, meaning);
  return fmt::format("  {}\n  {:{}}{}\n", term, "", kTermWidth, meaning);
}

}  // namespace

std::string help_text(const std::vector<Command>& commands) {
  std::string rows;
  for (const Command& command : commands) rows += row(command.name, command.summary);
  return fmt::format(
      "{}\nUsage: pinhole SUBCOMMAND [OPTIONS]\n\nOptions:\n{}{}\nSubcommands:\n{}\n"
      "Examples:\n"
      "  pinhole render scenes/f.json\n"
      "  pinhole check scenes --golden tests/golden\n"
      "  pinhole animate part.stl --turntable -o spin.mp4\n\n"
      "Exit status: {}\n",
      kProgramSummary, row("-h,--help", "Print this help, or a subcommand's"),
      row("--version", "Print the version"), rows, kExitStatusSummary);
}

std::string help_text(const Command& command) {
  std::string usage;
  std::string arguments;
  std::string options = row("-h,--help", "Print this help");
  for (const Option& option : command.options) {
    if (option.is_positional()) {
      usage += " " + option.names + (option.repeats ? "..." : "");
      arguments += row(option.names, option.help);
    } else {
      options += row(option.names + (option.is_flag() ? "" : " ") + option.value_name, option.help);
    }
  }
  std::string text =
      fmt::format("{}\nUsage: pinhole {} [OPTIONS]{}\n\n", command.summary, command.name, usage);
  if (!arguments.empty()) text += "Arguments:\n" + arguments + "\n";
  text += "Options:\n" + options + "\nExamples:\n";
  for (const std::string& example : command.examples) text += "  " + example + "\n";
  return text;
}

}  // namespace pinhole::cli
