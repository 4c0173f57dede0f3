#include "cli/command.hpp"

#include <CLI/CLI.hpp>

#include "cli/values.hpp"
#include "core/fail.hpp"

namespace pinhole::cli {
namespace {

void add_option(CLI::App& parser, const Option& option) {
  const auto take = [&option](const std::string& value) {
    try {
      option.take(value);
    } catch (const Error& error) {
      fail("{}: {}", option.names.substr(option.names.rfind(',') + 1), error.what());
    }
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
      [take](const CLI::results_t& values) {
        std::ranges::for_each(values, take);
        return true;
      },
      option.help);
  added->type_name(option.value_name)->required(option.is_positional());
  if (option.repeats) added->take_all();
  if (option.repeats && option.is_positional()) added->expected(1, -1)->allow_extra_args();
}

void add_command(CLI::App& program, const Command& command) {
  CLI::App& parser = *program.add_subcommand(command.name, command.summary);
  for (const Option& option : command.options) add_option(parser, option);
  std::string footer = "Examples:";
  for (const std::string& example : command.examples) footer += "\n  " + example;
  parser.footer(footer);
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
