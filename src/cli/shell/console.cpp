#include "cli/shell/console.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "os/streams.hpp"

namespace pinhole::cli {
namespace {

void print_labelled(std::string_view label, int ansi_color, std::string_view message) {
  const char* no_color = std::getenv("NO_COLOR");
  const bool colored = errors_go_to_terminal() && (no_color == nullptr || *no_color == '\0');
  const std::string line =
      colored ? fmt::format("\r\x1b[K\x1b[1;{}m{}:\x1b[0m {}\n", ansi_color, label, message)
              : fmt::format("{}: {}\n", label, message);
  write_standard_error(line);
}

}  // namespace

void print_note(std::string_view message) {
  write_standard_error(fmt::format("{}\n", message));
}

void print_error(std::string_view message) {
  print_labelled("error", 31, message);
}

void print_warning(std::string_view message) {
  print_labelled("warning", 33, message);
}

}  // namespace pinhole::cli
