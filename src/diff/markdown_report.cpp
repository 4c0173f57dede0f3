#include <fmt/core.h>

#include "diff/escaping.hpp"
#include "diff/report.hpp"

namespace pinhole {
namespace {

/// GitHub refuses a comment of more than 65,536 characters.
constexpr std::size_t kMostBytes = 60'000;

std::string code_span(std::string_view text) {
  const std::string code = printable(text);
  const std::string fence = markdown_fence(code, 1);
  const bool needs_spaces = fence.size() > 1 || code.starts_with(' ');  // A reader drops them.
  return fmt::format("{0}{1}{2}{1}{0}", fence, needs_spaces ? " " : "", code);
}

std::string code_block(std::string_view line, std::string_view indent) {
  return fmt::format("{0}{1}sh\n{0}{2}\n{0}{1}\n", indent, markdown_fence(line, 3), line);
}

std::string item(const Finding& finding) {
  const std::string description = markdown_text(finding.description());
  const std::string accept = accept_line(finding);
  return fmt::format("- **{}** {}{}\n{}", finding.label(), code_span(finding.name),
                     description.empty() ? "" : ": " + description,
                     accept.empty() ? "" : code_block(accept, "  "));
}

}  // namespace

std::string markdown_report(const Report& report) {
  std::string text = fmt::format("### {} {}: {}\n\n", markdown_text(report.title),
                                 report.failed() ? "failed" : "passed", headline(report));
  std::size_t left_out = 0;
  for (const Finding* finding : in_review_order(report)) {
    if (finding->label() == "same") continue;
    const std::string lines = item(*finding);
    if (left_out > 0 || text.size() + lines.size() > kMostBytes) {
      ++left_out;
    } else {
      text += lines;
    }
  }
  if (left_out > 0) text += fmt::format("- and {} more\n", left_out);
  const std::string accept_all = accept_all_line(report);
  if (!accept_all.empty()) text += "\nTo accept all:\n\n" + code_block(accept_all, "");
  return text;
}

}  // namespace pinhole
