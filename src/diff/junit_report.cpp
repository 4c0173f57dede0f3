#include <fmt/core.h>

#include "diff/report.hpp"

namespace pinhole {

std::string junit_report(std::string_view title, std::span<const Finding> findings) {
  const std::string suite = markup_text(title);
  std::string cases;
  int errors = 0;
  int failures = 0;
  for (const Finding& finding : findings) {
    cases +=
        fmt::format(R"(    <testcase classname="{}" name="{}")", suite, markup_text(finding.name));
    if (!finding.failed()) {
      cases += "/>\n";
      continue;
    }
    const bool is_error = finding.verdict == Verdict::error;
    ++(is_error ? errors : failures);
    cases +=
        fmt::format(">\n      <{0} type=\"{1}\" message=\"{2}\">{2}</{0}>\n    </testcase>\n",
                    is_error ? "error" : "failure", finding.label(), markup_text(finding.message));
  }
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="{1}" failures="{2}" errors="{3}">
  <testsuite name="{0}" tests="{1}" failures="{2}" errors="{3}">
{4}  </testsuite>
</testsuites>
)",
                     suite, findings.size(), failures, errors, cases);
}

}  // namespace pinhole
