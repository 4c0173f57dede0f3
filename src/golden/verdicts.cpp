#include "golden/verdicts.hpp"

#include <fmt/core.h>

#include "batch/reporting.hpp"
#include "golden/judging.hpp"
#include "golden/record/digests.hpp"
#include "io/images/difference_files.hpp"
#include "io/images/indexed_png.hpp"
#include "pinhole/error.hpp"

namespace pinhole {

Judged Verdicts::judge(const std::string& name, const Image& actual, const Record& record,
                       const SurveySheet* survey) {
  const CheckRequest& request = context_.request;
  Finding finding{name, Verdict::missing};
  std::optional<Golden> golden;
  try {
    golden = context_.files.load(name);
  } catch (const Error& error) {
    finding = {name, Verdict::error, error.what()};
    if (!request.update) report_error(context_.run, finding.message);
  }
  if (golden) {
    finding =
        survey != nullptr
            ? judge_survey(name, golden->picture, golden->record, *survey, record, tolerances_)
            : judge_picture(name, golden->picture, golden->record, actual, record, tolerances_);
    if (!finding.failed()) judge_record(golden->record, record, finding);
  } else if (finding.verdict == Verdict::missing) {
    finding.message = request.update ? "the golden is new"
                                     : "no golden at " + context_.files.path_of(name).string();
    outcome_.newcomers.push_back({outcome_.findings.size(), pixels_digest(actual), record});
  }

  const bool failed = finding.failed();
  const bool shows_images = !request.reports.html.empty();
  Bytes actual_png;
  Bytes difference;
  if (failed) actual_png = encode_png(actual, record_text(record));
  if (failed && golden && (shows_images || !request.update)) {
    difference = difference_png(golden->picture, actual, tolerances_.compare);
  }
  if (failed && shows_images) {
    if (golden) finding.golden_png = encode_stored_png(golden->picture);
    finding.actual_png = actual_png;
    finding.difference_png = difference;
  }
  if (failed && request.update) {
    new_goldens_[name].swap(actual_png);
    difference.clear();
  }
  context_.files.leave_failure_images(name, actual_png, difference);
  outcome_.findings.push_back(std::move(finding));
  return {failed, golden ? std::optional(std::move(golden->record)) : std::nullopt};
}

/// For a golden whose pixels pass, but which may lack a part of the record, as one from `render` or
/// from a PNG optimiser does.
void Verdicts::judge_record(const Record& before, const Record& after, Finding& finding) {
  const bool has_clips = after.model && !after.model->clips.empty();
  const bool lacks_frames =
      (!after.frames.empty() && before.frames.empty()) || (has_clips && !before.model);
  const bool lacks_contents = (after.is_framed_automatically && after.bounds && !before.bounds) ||
                              (after.model && !before.model);
  if (lacks_frames || (lacks_contents && context_.request.update)) {
    finding.verdict = Verdict::different;
    finding.changes.push_back(lacks_frames ? "the golden has no digests of the frames"
                                           : "the golden recorded no bounds");
  } else if (lacks_contents) {
    ++outcome_.goldens_without_record;
  }
}

void Verdicts::add(Finding finding, const Bytes& actual_png) {
  context_.files.leave_failure_images(finding.name, actual_png, {});
  if (!context_.request.reports.html.empty()) finding.actual_png = actual_png;
  outcome_.findings.push_back(std::move(finding));
}

void Verdicts::blame_version_0_1(std::string_view weakness) {
  const std::string words =
      context_.request.update
          ? "the golden was from pinhole 0.1"
          : fmt::format("the golden is from pinhole 0.1, which {}: renew it with --update",
                        weakness);
  for (Finding& finding : outcome_.findings) {
    if (finding.failed()) finding.changes.insert(finding.changes.begin(), words);
  }
}

void Verdicts::rewrite(const std::string& name, const Image& actual, const Record& record) {
  new_goldens_[name] = encode_png(actual, record_text(record));
}

void Verdicts::retire(std::string name, std::string_view cause) {
  outcome_.leftovers.push_back({std::move(name), std::string(cause)});
}

JobOutcome Verdicts::finish() && {
  if (!context_.request.update) return std::move(outcome_);
  for (const auto& [name, png] : new_goldens_) context_.files.write(name, png);
  for (Finding& finding : outcome_.findings) finding.updated = finding.failed();
  for (const std::string& name : superseded_) {
    if (!context_.files.can_be_golden(name)) continue;
    context_.files.remove(name);
    outcome_.findings.push_back({.name = name,
                                 .verdict = Verdict::orphan,
                                 .message = "new goldens have taken its place",
                                 .updated = true});
  }
  return std::move(outcome_);
}

}  // namespace pinhole
