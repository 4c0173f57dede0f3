#include <fmt/core.h>

#include "cli/commands/commands.hpp"

namespace pinhole::cli {
namespace {

/// Text that roff prints as it is, with the ASCII punctuation that a shell needs.
std::string roff(std::string_view text) {
  std::string escaped = text.starts_with('.') ? "\\&" : "";
  for (const char letter : text) {
    switch (letter) {
      case '\\':
        escaped += "\\e";
        break;
      case '-':
        escaped += "\\-";
        break;
      case '\'':
        escaped += "\\(aq";
        break;
      case '`':
        escaped += "\\(ga";
        break;
      default:
        escaped += letter;
    }
  }
  return escaped;
}

void print_synopsis(const Command& command) {
  fmt::print("\\fBpinhole {}\\fR", command.name);
  bool has_options = false;
  for (const Option& option : command.options) {
    if (option.is_positional()) {
      fmt::print(" \\fI{}\\fR{}", option.names, option.repeats ? "..." : "");
    } else {
      has_options = true;
    }
  }
  fmt::print("{}\n.br\n", has_options ? " [\\fIOPTION\\fR...]" : "");
}

void print_description(const Command& command) {
  fmt::print(".SS {}\n{}.\n", command.name, roff(command.summary));
  for (const Option& option : command.options) {
    fmt::print(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff(option.names), roff(option.value_name),
               roff(option.help));
  }
  fmt::print(".PP\nExamples:\n.RS\n.nf\n");
  for (const std::string& example : command.examples) fmt::print("{}\n", roff(example));
  fmt::print(".fi\n.RE\n");
}

ExitStatus print_man_page(const std::vector<Command>& commands) {
  fmt::print(".TH PINHOLE 1 \"\" \"pinhole {}\" \"User Commands\"\n.nh\n.ad l\n", PINHOLE_VERSION);
  fmt::print(".SH NAME\npinhole \\- a software rasterizer\n.SH SYNOPSIS\n");
  for (const Command& command : commands) print_synopsis(command);
  fmt::print(".SH DESCRIPTION\n{}\n.SH COMMANDS\n", kProgramSummary);
  for (const Command& command : commands) print_description(command);
  fmt::print(".SH EXIT STATUS\n{}\n", kExitStatusSummary);
  fmt::print(
      ".SH ENVIRONMENT\n"
      ".TP\n.B NO_COLOR\nTurns off the colours in messages.\n"
      ".SH FILES\n"
      "Below the prefix that pinhole is installed in, such as /usr:\n"
      ".TP\n.I share/pinhole/scenes\nExample scenes.\n"
      ".TP\n.I share/doc/pinhole\nThe manual, with the scene format.\n"
      ".SH SEE ALSO\n.BR ffmpeg (1)\n");
  return ExitStatus::success;
}

}  // namespace

Command man_command(const std::vector<Command>& commands) {
  return {"man", "Print the man page, in roff", {}, {"pinhole man | man -l -"}, [&commands] {
            return print_man_page(commands);
          }};
}

}  // namespace pinhole::cli
