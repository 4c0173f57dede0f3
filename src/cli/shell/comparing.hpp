#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "cli/options/command.hpp"
#include "pinhole/report.hpp"

// What `diff` and `check` share.
namespace pinhole::cli {

struct ComparingOptions : ReportFiles {
  CompareOptions compare;
  bool json = false;
};

/// Appends the options that write into `options`.
void add_comparing_options(std::vector<Option>& list, ComparingOptions& options);
/// Throws Error for options that make no sense together.
void check_comparing_options(const ComparingOptions& options);

ExitStatus exit_status(const Report& report);
/// Prints the report, as text or JSON, and writes the files that were asked for.
ExitStatus conclude(const Report& report, const ComparingOptions& options, bool quiet);

inline void print_findings(const std::vector<Finding>& findings, const ComparingOptions& options,
                           bool quiet) {
  conclude({"", findings}, {{}, {}, options.json}, quiet);
}
inline ExitStatus conclude(const std::string& title, const std::vector<Finding>& findings,
                           const ComparingOptions& options) {
  const Report report{title, findings};
  write_reports(report, options);
  return exit_status(report);
}

}  // namespace pinhole::cli
