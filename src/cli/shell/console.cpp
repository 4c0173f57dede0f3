#include "cli/shell/console.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>

namespace pinhole::cli {
namespace {

/// Both streams may share a pipe, so what is still buffered of the results goes first.
void write_line(std::string_view line) {
  flockfile(stdout);
  std::fflush(stdout);
  std::fwrite(line.data(), 1, line.size(), stderr);
  funlockfile(stdout);
}

void print_labelled(std::string_view label, int ansi_color, std::string_view message) {
  const char* no_color = std::getenv("NO_COLOR");
  const bool colored = isatty(STDERR_FILENO) != 0 && (no_color == nullptr || *no_color == '\0');
  const std::string line =
      colored ? fmt::format("\r\x1b[K\x1b[1;{}m{}:\x1b[0m {}\n", ansi_color, label, message)
              : fmt::format("{}: {}\n", label, message);
  write_line(line);
}

}  // namespace

void print_note(std::string_view message) {
  write_line(fmt::format("{}\n", message));
}

void print_error(std::string_view message) {
  print_labelled("error", 31, message);
}

void print_warning(std::string_view message) {
  print_labelled("warning", 33, message);
}

}  // namespace pinhole::cli
