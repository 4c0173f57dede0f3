#include "diff/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "diff/escaping.hpp"
#include "os/file.hpp"

namespace pinhole {
namespace {

std::string joined(const std::vector<std::string>& parts, std::string_view between) {
  std::string line;
  for (const std::string& part : parts) {
    if (!line.empty() && !part.empty()) line += between;
    line += part;
  }
  return line;
}

std::string figures_in_words(const Comparison& comparison) {
  std::string text;
  if (const auto& box = comparison.bounds) {
    const double percent = 100.0 * comparison.differing_pixels / comparison.compared_pixels;
    text = fmt::format("{} changed ({}%) within {},{},{},{}; ",
                       counted(comparison.differing_pixels, "pixel"),
                       percent < 0.001 ? "under 0.001" : fmt::format("{:.3g}", percent), box->x,
                       box->y, box->width, box->height);
  }
  if (comparison.forgiven_pixels > 0) {
    text += counted(comparison.forgiven_pixels, "pixel") + " forgiven; ";
  }
  if (text.empty()) return text;
  return fmt::format("{}at most {}; PSNR {:.1f} dB", text, counted(comparison.max_delta, "level"),
                     comparison.psnr);
}

std::string totals(const Report& report, std::initializer_list<std::string_view> labels) {
  std::vector<std::string> parts;
  for (const std::string_view label : labels) {
    const auto count = std::ranges::count(report.findings, label, &Finding::label);
    if (count == 0) continue;
    const bool is_noun = label == "error" || label == "orphan";
    parts.push_back(is_noun ? counted(count, label) : fmt::format("{} {}", count, label));
  }
  return parts.empty() ? "nothing compared" : joined(parts, ", ");
}

bool can_be_accepted(const Finding& finding) {
  return finding.failed() && !finding.accept.empty();
}

}  // namespace

std::string_view verdict_name(Verdict verdict) {
  constexpr std::array<std::string_view, 6> kNames{"error",   "different", "missing",
                                                   "renamed", "orphan",    "same"};
  return kNames[static_cast<std::size_t>(verdict)];
}

std::string_view Finding::label() const {
  if (!updated) return verdict_name(verdict);
  return verdict == Verdict::orphan ? "removed" : "updated";
}

std::string Finding::description() const {
  std::vector<std::string> parts = changes_in_words(*this);
  parts.push_back(message);
  return joined(parts, "; ");
}

bool Report::failed() const {
  return std::ranges::any_of(findings, &Finding::failed);
}

bool Report::has_errors() const {
  return std::ranges::any_of(findings, [](const Finding& finding) {
    return finding.failed() && finding.verdict == Verdict::error;
  });
}

Finding finding_of(const std::string& name, Comparison comparison) {
  Finding finding{name, comparison.same ? Verdict::same : Verdict::different,
                  figures_in_words(comparison)};
  const Size before = comparison.golden_size;
  const Size after = comparison.actual_size;
  if (before != after) {
    finding.changes.push_back(fmt::format("the size changed from {}x{} to {}x{}", before.width,
                                          before.height, after.width, after.height));
    finding.message =
        "where they overlap, " + (finding.message.empty() ? "no pixel changed" : finding.message);
  }
  finding.comparison = std::move(comparison);
  return finding;
}

Finding judge(const std::string& name, ComparedImage golden, ComparedImage actual,
              const CompareOptions& options) {
  return finding_of(name, naming(name, [&] { return compare_images(golden, actual, options); }));
}

std::vector<std::string> changes_in_words(const Finding& finding) {
  std::vector<std::string> changes = finding.changes;
  if (!finding.renamed_from.empty()) {
    changes.insert(changes.begin(), "renamed from " + finding.renamed_from);
  }
  return changes;
}

std::string summary_line(const Report& report) {
  return totals(
      report, {"same", "updated", "removed", "different", "missing", "renamed", "orphan", "error"});
}

std::string headline(const Report& report) {
  return totals(
      report, {"error", "different", "missing", "renamed", "orphan", "updated", "removed", "same"});
}

std::vector<const Finding*> in_review_order(const Report& report) {
  std::vector<const Finding*> ordered;
  ordered.reserve(report.findings.size());
  for (const Finding& finding : report.findings) ordered.push_back(&finding);
  std::ranges::stable_sort(ordered, {}, [](const Finding* finding) {
    return std::pair(!finding->failed(), finding->verdict);
  });
  return ordered;
}

ShellCommand with_words(ShellCommand command, std::initializer_list<std::string> words) {
  if (!command.empty()) command.insert(command.end(), words);
  return command;
}

std::string accept_line(const Finding& finding) {
  return can_be_accepted(finding) ? shell_line(finding.accept) : "";
}

std::string accept_all_line(const Report& report) {
  const bool is_worthwhile = std::ranges::count_if(report.findings, can_be_accepted) > 1;
  return is_worthwhile ? shell_line(report.accept_all) : "";
}

void write_reports(const Report& report, const ReportFiles& files) {
  if (!files.html.empty()) write_file(files.html, as_bytes(html_report(report)));
  if (!files.junit.empty()) write_file(files.junit, as_bytes(junit_report(report)));
  if (!files.markdown.empty()) write_file(files.markdown, as_bytes(markdown_report(report)));
}

}  // namespace pinhole
