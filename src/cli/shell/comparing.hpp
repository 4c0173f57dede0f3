#pragma once

#include <vector>

#include "cli/options/command.hpp"
#include "pinhole/report.hpp"

// What `diff` and `check` share.
namespace pinhole::cli {

struct ComparingOptions : ReportFiles {
  CompareOptions compare;
  bool json = false;
};

/// `--tolerance` and the others that say what counts as a difference.
std::vector<Option> forgiving_options(CompareOptions& compare);
/// `--json` and those that name a report's file.
std::vector<Option> report_options(ComparingOptions& options);
/// Appends both.
void add_comparing_options(std::vector<Option>& list, ComparingOptions& options);
/// Throws Error for options that make no sense together.
void check_forgiving_options(const CompareOptions& compare);
inline void check_comparing_options(const ComparingOptions& options) {
  check_forgiving_options(options.compare);
}

ExitStatus exit_status(const Report& report);
/// Prints the report, as text or JSON, and writes the files that were asked for.
ExitStatus conclude(const Report& report, const ComparingOptions& options, bool quiet);

}  // namespace pinhole::cli
