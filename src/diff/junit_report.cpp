#include <fmt/core.h>

#include "diff/escaping.hpp"
#include "diff/report.hpp"

namespace pinhole {

std::string junit_report(const Report& report) {
  const std::string suite = markup_text(report.title);
  std::string cases;
  int errors = 0;
  int failures = 0;
  int skipped = 0;
  for (const Finding& finding : report.findings) {
    cases +=
        fmt::format(R"(    <testcase classname="{}" name="{}")", suite, markup_text(finding.name));
    if (!finding.failed() && !finding.allowed) {
      cases += "/>\n";
      continue;
    }
    const std::string description = markup_text(finding.description());
    std::string outcome = fmt::format(R"(<skipped message="{}"/>)", description);
    if (finding.allowed) {
      ++skipped;
    } else {
      const bool is_error = finding.verdict == Verdict::error;
      ++(is_error ? errors : failures);
      const std::string accept = markup_text(accept_line(finding));
      outcome = fmt::format(R"(<{0} type="{1}" message="{2}">{2}{3}</{0}>)",
                            is_error ? "error" : "failure", finding.label(), description,
                            accept.empty() ? "" : "\nTo accept: " + accept);
    }
    cases += fmt::format(">\n      {}\n    </testcase>\n", outcome);
  }
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="{1}" failures="{2}" errors="{3}">
  <testsuite name="{0}" tests="{1}" failures="{2}" errors="{3}" skipped="{4}">
{5}  </testsuite>
</testsuites>
)",
                     suite, report.findings.size(), failures, errors, skipped, cases);
}

}  // namespace pinhole
