#include "golden/golden_checker.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "batch/blank_picture.hpp"
#include "batch/jobs.hpp"
#include "batch/reporting.hpp"
#include "cli/shell/difference_files.hpp"
#include "golden/golden_names.hpp"
#include "golden/recorded_bounds.hpp"
#include "os/paths.hpp"

namespace pinhole {
namespace fs = std::filesystem;
namespace {

/// Automatic framing would hide that the contents moved or were rescaled.
std::optional<Box> bounds_to_record(const PreparedScene& scene) {
  if (!scene.is_framed_automatically() || scene.content_bounds().empty()) return std::nullopt;
  return scene.content_bounds();
}

}  // namespace

std::vector<std::int64_t> checked_frames(const PreparedScene& scene, const CheckOptions& options) {
  if (!scene.is_animated()) return {};
  if (!options.frames.empty()) return options.frames;
  const std::int64_t count = std::min<std::int64_t>(4, scene.frame_count());
  std::vector<std::int64_t> frames(count);
  for (std::int64_t i = 0; i < count; ++i) frames[i] = i * scene.frame_count() / count;
  return frames;
}

GoldenChecker::GoldenChecker(const CheckOptions& options, const std::vector<Job>& jobs)
    : options_(options), jobs_(jobs), has_earlier_failures_(!is_absent(options.failures)) {}

std::vector<Finding> GoldenChecker::check(const LoadedJob& loaded, Painter& painter) {
  const PreparedScene& scene = loaded.scene;
  const std::optional<Box> bounds = bounds_to_record(scene);
  const std::vector<std::int64_t> frames = checked_frames(scene, options_);
  const CompareOptions compare = options_.compare_for(loaded.job.input);
  std::vector<Checked> pictures;
  if (frames.empty()) {
    painter.paint_still(loaded, scene.at_time(0));
    pictures.push_back(check_picture(loaded.job.name, painter.image(), compare, bounds));
  } else {
    ++animations_;
    bool anything_visible = false;
    for (const std::int64_t frame : frames) {
      painter.paint(loaded, scene.at_frame(frame));
      anything_visible = anything_visible || !is_blank(painter.list(), painter.image());
      pictures.push_back(
          check_picture(frame_name(loaded.job.name, frame), painter.image(), compare, bounds));
    }
    // One empty frame may be meant. If all are, this warns and says why.
    if (!anything_visible) painter.paint_still(loaded, scene.at_frame(frames.front()));
  }

  std::vector<Finding> findings;
  for (auto& [finding, new_golden] : pictures) {
    if (!new_golden.empty()) {
      check_replaceable(golden_path(finding.name));
      write_file_synced(golden_path(finding.name), new_golden);
      finding.updated = true;
      if (finding.verdict == Verdict::missing) finding.message = "the golden is new";
    }
    findings.push_back(std::move(finding));
  }
  return findings;
}

void GoldenChecker::check_replaceable(const fs::path& path) {
  if (is_absent(path)) return;
  const std::scoped_lock lock(protected_files_mutex_);
  if (!protected_files_) {
    std::vector<Job> jobs = jobs_;
    if (jobs.size() == 1) jobs.front().references = references_of(jobs.front());
    protected_files_.emplace(jobs);
  }
  protected_files_->check(path);
}

GoldenChecker::Checked GoldenChecker::check_picture(const std::string& name, const Image& actual,
                                                    const CompareOptions& compare,
                                                    const std::optional<Box>& bounds) {
  StoredImage golden;
  Checked checked{compare_with_golden(name, actual, compare, bounds, golden)};
  Finding& finding = checked.finding;
  if (finding.verdict == Verdict::error && !options_.update)
    report_error(options_.run, finding.message);

  Bytes actual_png;
  Bytes difference;
  if (finding.failed()) {
    actual_png =
        encode_png(actual, bounds ? std::vector{bounds_record(*bounds)} : std::vector<PngText>{});
    if (finding.comparison) difference = difference_png(golden, actual, compare);
    if (!options_.comparing.html.empty()) {
      if (finding.comparison) finding.golden_png = encode_png(golden.image);
      finding.actual_png = actual_png;
      finding.difference_png = difference;
    }
  }
  if (options_.update) {
    checked.new_golden.swap(actual_png);
    difference.clear();
  }
  leave_failure_image(name + ".actual.png", actual_png);
  leave_failure_image(name + ".diff.png", difference);
  return checked;
}

Finding GoldenChecker::compare_with_golden(const std::string& name, const Image& actual,
                                           const CompareOptions& compare,
                                           const std::optional<Box>& bounds, StoredImage& golden) {
  const fs::path path = golden_path(name);
  if (is_absent(path)) return {name, Verdict::missing, "no golden at " + path.string()};
  std::vector<PngText> text;
  try {
    golden = load_png(path, &text);
  } catch (const Error& error) {
    return {name, Verdict::error, error.what()};
  }

  Finding finding = judge(name, golden, actual, compare);
  const std::optional<Box> recorded = recorded_bounds(text);
  if (bounds && recorded) {
    if (const std::optional<std::string> change = bounds_change(*recorded, *bounds)) {
      finding.verdict = Verdict::different;
      finding.message = *change + (finding.message.empty() ? "" : "; ") + finding.message;
    }
  } else if (bounds && !finding.failed()) {
    ++unbounded_goldens_;
  }
  return finding;
}

/// With no image, removes what an earlier run left, which would now mislead.
void GoldenChecker::leave_failure_image(const std::string& file_name, const Bytes& png) {
  if (png.empty() && !has_earlier_failures_) return;
  const fs::path path = options_.failures / file_name;
  check_replaceable(path);
  if (!png.empty()) return write_file(path, png);
  std::error_code ignored;
  fs::remove(path, ignored);
}

fs::path GoldenChecker::golden_path(const std::string& name) const {
  return options_.golden / (name + ".png");
}

}  // namespace pinhole
