#include "cli/options/command.hpp"

#include <CLI/CLI.hpp>

#include <algorithm>

#include "base/fail.hpp"
#include "base/spelling.hpp"
#include "cli/options/values.hpp"
#include "cli/shell/threads.hpp"

namespace pinhole::cli {
namespace {

std::string_view long_name(const Option& option) {
  return std::string_view(option.names).substr(option.names.rfind(',') + 1);
}

void add_option(CLI::App& parser, const Option& option) {
  const auto take = [&option](const std::string& value) {
    naming(long_name(option), [&] { option.take(value); });
  };
  if (option.is_flag()) {
    parser
        .add_flag_callback(
            option.names, [take] { take(""); }, option.help)
        ->disable_flag_override();
    return;
  }
  CLI::Option* added = parser.add_option(
      option.names,
      [take, &option](const CLI::results_t& values) {
        if (values.size() > 1 && !option.repeats) {
          fail("{}: given more than once", long_name(option));
        }
        std::ranges::for_each(values, take);
        return true;
      },
      option.help);
  added->type_name(option.value_name)->required(option.is_positional());
  if (option.repeats || !option.is_positional()) added->take_all();
  if (option.repeats && option.is_positional()) added->expected(1, -1)->allow_extra_args();
}

void add_command(CLI::App& program, const Command& command) {
  CLI::App& parser = *program.add_subcommand(command.name, command.summary);
  for (const Option& option : command.options) add_option(parser, option);
  std::string footer = "Examples:";
  for (const std::string& example : command.examples) footer += "\n  " + example;
  parser.footer(footer);
}

/// For the first word that the parser could not place: the command or option it may be a slip for.
std::optional<std::string_view> likely_meant(const CLI::App& program,
                                             const std::vector<Command>& commands) {
  std::vector<std::string_view> names;
  for (const Command& command : commands) {
    if (program.get_subcommands().empty()) names.emplace_back(command.name);
    if (!program.got_subcommand(command.name)) continue;
    for (const Option& option : command.options) {
      if (!option.is_positional()) names.push_back(long_name(option));
    }
  }
  const std::vector<std::string> words = program.remaining(true);
  if (words.empty()) return std::nullopt;
  return nearest_name(words.front().substr(0, words.front().find('=')), names);
}

}  // namespace

ExitStatus run_command_line(const std::vector<Command>& commands, int argc, char** argv) {
  CLI::App program(kProgramSummary, "pinhole");
  program.set_version_flag("--version", "pinhole " PINHOLE_VERSION);
  program.footer(
      "Examples:\n"
      "  pinhole render scenes/f.json\n"
      "  pinhole check scenes --golden tests/golden\n"
      "  pinhole animate part.stl --turntable -o spin.mp4\n\n"
      "Exit status: " +
      std::string(kExitStatusSummary));
  program.require_subcommand(0, 1);
  for (const Command& command : commands) add_command(program, command);

  try {
    program.parse(argc, argv);
  } catch (const CLI::Success& help_or_version) {
    program.exit(help_or_version);
    return ExitStatus::success;
  } catch (const CLI::ParseError& error) {
    if (const auto name = likely_meant(program, commands)) {
      fail("{}; did you mean {}?", error.what(), *name);
    }
    fail("{} (see --help)", error.what());
  }
  for (const Command& command : commands) {
    if (!program.got_subcommand(command.name)) continue;
    ExitStatus status{};
    with_chosen_threads([&] { status = command.run(); });
    return status;
  }
  std::cerr << program.help();
  return ExitStatus::error;
}

}  // namespace pinhole::cli
