#include "golden/judging.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "diff/difference_image.hpp"
#include "golden/record_changes.hpp"

namespace pinhole {
namespace {

/// The same faces in another order round differently, and where two meet at one depth the other
/// may win.
CompareOptions forgiving_order() {
  return {.tolerance = 2, .max_ratio = 0.0001};
}

bool is_only_reordered(const Record& before, const Record& after) {
  return before.model && after.model && before.model->geometry == after.model->geometry &&
         before.model->stored_order != after.model->stored_order &&
         content_changes(before, after, {}).words.empty();
}

/// Names the panels that differ, the most changed first. Empty if none does.
std::string panels_in_words(ComparedImage golden, const SurveySheet& actual,
                            const CompareOptions& options) {
  IndexedImage difference;
  compare_indexed(golden, actual.image, options, &difference);
  std::vector<std::pair<double, std::string_view>> changed;
  for (const auto& [label, region] : actual.panels) {
    std::int64_t count = 0;
    for (int y = region.y; y < region.y + region.height; ++y) {
      count +=
          std::ranges::count(difference.row(y).subspan(region.x, region.width), kDifferingIndex);
    }
    if (count > 0) changed.emplace_back(-1.0 * count / region.width / region.height, label);
  }
  if (changed.empty()) return {};
  if (changed.size() == actual.panels.size()) return "in every panel";
  std::ranges::sort(changed);

  constexpr std::size_t kMostNamed = 4;
  std::vector<std::string> names;
  for (std::size_t k = 0; k < std::min(changed.size(), kMostNamed); ++k) {
    names.push_back(fmt::format("'{}'", changed[k].second));
  }
  return fmt::format(
      "in {} {}{}", changed.size() == 1 ? "the panel" : "the panels", fmt::join(names, ", "),
      changed.size() > kMostNamed ? fmt::format(" and {} more", changed.size() - kMostNamed) : "");
}

}  // namespace

Finding judge_picture(const std::string& name, ComparedImage golden, const Record& before,
                      const Image& actual, const Record& after, const Tolerances& tolerances) {
  Finding finding = judge(name, golden, actual, tolerances.compare);
  ContentChanges changes = content_changes(before, after, tolerances);
  if (changes.fails) finding.verdict = Verdict::different;
  if (!finding.failed()) return finding;
  if (!before.version.empty() && before.version != after.version) {
    changes.words.push_back("the golden is from pinhole " + before.version);
  }
  finding.changes.insert(finding.changes.begin(), changes.words.begin(), changes.words.end());
  return finding;
}

Finding judge_survey(const std::string& name, ComparedImage golden, const Record& before,
                     const SurveySheet& actual, const Record& after, const Tolerances& tolerances) {
  Finding finding = judge_picture(name, golden, before, actual.image, after, tolerances);
  if (!finding.failed() || golden.image.size() != actual.image.size()) return finding;
  if (is_only_reordered(before, after)) {
    Finding reordered = judge(name, golden, actual.image, forgiving_order());
    reordered.message = "only the order of its vertices or faces changed";
    if (!reordered.failed()) return reordered;
    finding.changes.push_back("its faces are in another order");
  }
  const std::string panels = panels_in_words(golden, actual, tolerances.compare);
  finding.changes.push_back(panels.empty() ? "no panel shows it" : panels);
  return finding;
}

}  // namespace pinhole
