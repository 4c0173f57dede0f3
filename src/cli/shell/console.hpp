#pragma once

#include <string_view>

#include "cli/shell/command.hpp"
#include "pinhole/report.hpp"

// Messages go to standard error, a whole line at a time, in colour only on a terminal and never
// under NO_COLOR.
namespace pinhole::cli {

void print_note(std::string_view message);
void print_error(std::string_view message);
void print_warning(std::string_view message);

/// The command's `run`, with callbacks that print.
RunOptions printing_run(const CommonArguments& common);
/// The command's inputs. Warns of an `--exclude` that can skip nothing.
Inputs checked_inputs(const CommonArguments& common);

ExitStatus exit_status(const Report& report);

}  // namespace pinhole::cli
