#include "cli/shell/console.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "batch/reporting.hpp"
#include "cli/shell/progress.hpp"
#include "os/paths.hpp"
#include "os/signals.hpp"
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

RunOptions printing_run(const CommonArguments& common) {
  RunOptions run = common.run;
  Callbacks& callbacks = run.callbacks;
  callbacks.on_error = print_error;
  callbacks.on_stream = write_standard_output;
  callbacks.should_stop = is_interrupted;
  if (common.stats) callbacks.on_stats = print_note;
  if (common.quiet) return run;
  callbacks.on_note = print_note;
  callbacks.on_warning = print_warning;
  callbacks.on_written = [](const std::filesystem::path& file) {
    fmt::print("{}\n", file.string());
  };
  if (errors_go_to_terminal()) callbacks.on_progress = ProgressBar();
  return run;
}

Inputs checked_inputs(const CommonArguments& common) {
  Inputs inputs = common.inputs();
  if (common.configuration.is_typed("exclude") && std::ranges::none_of(inputs.paths, is_folder)) {
    warn(printing_run(common),
         "--exclude has no effect: it skips files within folders, and no INPUT is one");
  }
  return inputs;
}

ExitStatus exit_status(const Report& report) {
  if (report.has_errors()) return ExitStatus::error;
  return report.failed() ? ExitStatus::difference : ExitStatus::success;
}

}  // namespace pinhole::cli
