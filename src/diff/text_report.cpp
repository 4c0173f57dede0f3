#include "diff/text_report.hpp"

#include <fmt/core.h>

#include "diff/escaping.hpp"
#include "diff/report.hpp"

namespace pinhole {
namespace {

std::string values_text(Rgba16 pixel) {
  return fmt::format("{} {} {} {}", pixel.r, pixel.g, pixel.b, pixel.a);
}

/// The lines below a finding's own.
std::string details(const Finding& finding, bool brief) {
  std::string lines;
  if (finding.comparison) {
    for (const DifferingPixel& pixel : finding.comparison->listed) {
      lines += fmt::format("  {},{}: {} -> {}\n", pixel.x, pixel.y, values_text(pixel.golden),
                           values_text(pixel.actual));
    }
  }
  const std::string accept = accept_line(finding);
  if (!brief && !accept.empty()) lines += fmt::format("  to accept: {}\n", accept);
  return lines;
}

std::string after_colon(const Finding& finding) {
  const std::string description = printable(finding.description());
  const bool is_explained_elsewhere = finding.verdict == Verdict::error && !finding.updated;
  return description.empty() || is_explained_elsewhere ? "" : ": " + description;
}

}  // namespace

std::string text_report(const Finding& finding, bool brief) {
  if (brief && finding.verdict == Verdict::same) return {};
  return fmt::format("{}{}\n{}", finding.label(), after_colon(finding), details(finding, brief));
}

std::string text_report(const Report& report, bool brief) {
  std::string text;
  for (const Finding& finding : report.findings) {
    const bool lists_pixels = finding.comparison && !finding.comparison->listed.empty();
    if (finding.verdict == Verdict::same && !finding.updated && !lists_pixels) continue;
    text += fmt::format("{:<9} {}{}\n{}", finding.label(), printable(finding.name),
                        after_colon(finding), details(finding, brief));
  }
  if (brief) return text;
  const std::string accept_all = accept_all_line(report);
  if (!accept_all.empty()) text += fmt::format("to accept all: {}\n", accept_all);
  return text + summary_line(report) + '\n';
}

}  // namespace pinhole
