#include "golden/job_checker.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "batch/reporting.hpp"
#include "golden/frame_digests.hpp"
#include "golden/record_changes.hpp"
#include "os/paths.hpp"
#include "view/survey/moments.hpp"

namespace pinhole {
namespace {

constexpr int kStoredFrames = 4;

using Frames = std::vector<std::int64_t>;

bool contains(const Frames& frames, std::int64_t frame) {
  return std::ranges::count(frames, frame) > 0;
}

/// The frames that pinhole 0.1 stored.
Frames even_frames(std::int64_t frame_count) {
  Frames frames(std::min<std::int64_t>(kStoredFrames, frame_count));
  for (std::int64_t k = 0; k < std::ssize(frames); ++k) {
    frames[k] = k * frame_count / std::ssize(frames);
  }
  return frames;
}

class JobChecker {
 public:
  JobChecker(const Job& job, const CheckContext& context, Painter& painter)
      : name_(job.name),
        context_(context),
        painter_(painter),
        rules_(context.request.rules_for ? context.request.rules_for(job.input)
                                         : context.request.rules),
        verdicts_(context, rules_.tolerances) {
    const auto found = context.index.frames.find(name_);
    if (found != context.index.frames.end()) frames_on_disk_ = found->second;
  }

  JobOutcome check(const LoadedJob& loaded) && {
    const Job& job = loaded.job;
    const bool asks_for_a_view =
        !job.view.empty() || job.options.model.sheet || job.options.turntable;
    if (loaded.model_scene && !asks_for_a_view) {
      check_survey(*loaded.model_scene, job);
    } else if (loaded.scene.is_animated()) {
      check_animation(loaded);
    } else if (loaded.scene.moves()) {
      check_animation(with_duration(job));
    } else {
      check_still(loaded);
    }
    return std::move(verdicts_).finish();
  }

 private:
  LoadedJob with_duration(Job job) const {
    note(context_.run,
         fmt::format("{} moves but has no duration, so its first {:g} seconds are checked; "
                     "--duration chooses another span",
                     job.label(), kWatchedSeconds));
    job.options.duration = kWatchedSeconds;
    return load_job(job, {});  // Its warnings have been reported.
  }

  /// Whether there is such a golden, and no later version of pinhole wrote it.
  bool is_from_0_1(const std::string& name) const {
    const std::optional<Record> record = context_.files.record_of(name);
    return record && record->version.empty();
  }

  /// For a job that now has one picture.
  void retire_frames(std::string_view cause) {
    for (const std::int64_t frame : frames_on_disk_) {
      verdicts_.retire(frame_name(name_, frame), cause);
    }
  }

  void check_still(const LoadedJob& loaded) {
    painter_.paint_still(loaded, loaded.scene.at_time(0));
    const Record record = record_of_scene(loaded.scene, painter_.list());
    const Judged judged = verdicts_.judge(name_, painter_.image(), record);
    if (loaded.model_scene && judged.failed && judged.before && judged.before->version.empty()) {
      verdicts_.blame_version_0_1("gave models another look");
    }
    retire_frames("its input does not move");
  }

  void check_survey(const Scene& model, const Job& job) {
    const SurveySheet sheet = naming(job.label(), [&] {
      return draw_survey(model, job.options, {0, context_.run.simd});
    });
    if (sheet.is_blank) warn(context_.run, job.label() + ": nothing is visible from any side");
    const Record record = naming(job.label(), [&] { return record_of_model(model, job.options); });
    const Judged judged = verdicts_.judge(name_, sheet.image, record, &sheet);

    const bool has_old_frames = !judged.before && !frames_on_disk_.empty() &&
                                is_from_0_1(frame_name(name_, frames_on_disk_.front()));
    // Only 0.1 recorded bounds without a version.
    if (has_old_frames ||
        (judged.before && judged.before->version.empty() && judged.before->bounds)) {
      verdicts_.blame_version_0_1("saw a model from one side only");
    }
    if (!has_old_frames) return retire_frames("a model's golden is its survey");
    for (const std::int64_t frame : frames_on_disk_) verdicts_.supersede(frame_name(name_, frame));
  }

  /// The `chosen` frames and all others that have a golden, in order.
  Frames frames_to_store(const LoadedJob& loaded, const Frames& chosen) {
    const std::int64_t count = loaded.scene.frame_count();
    std::set<std::int64_t> frames(chosen.begin(), chosen.end());
    for (const std::int64_t frame : chosen) {
      if (context_.index.job_names.contains(frame_name(name_, frame))) {
        fail("{0} and a frame of {1} would share the golden {0}.png", frame_name(name_, frame),
             loaded.job.label());
      }
    }
    const Frames former = formerly_chosen(count);
    for (const std::int64_t frame : frames_on_disk_) {
      if (frames.contains(frame)) continue;
      if (contains(former, frame) && frame < count) {
        verdicts_.supersede(frame_name(name_, frame));
      } else if (frame >= count) {
        verdicts_.retire(frame_name(name_, frame),
                         fmt::format("the animation ends at frame {}", count - 1));
      } else {
        frames.insert(frame);
      }
    }
    return {frames.begin(), frames.end()};
  }

  /// The frames that were stored by default, if this update is to put others in their place.
  Frames formerly_chosen(std::int64_t frame_count) const {
    if (!context_.request.update || !rules_.frames.empty()) return {};
    const std::optional<Record> first = context_.files.record_of(frame_name(name_, 0));
    if (first && first->version.empty()) return even_frames(frame_count);
    return first && context_.request.prune ? uneven_frames(std::ssize(first->frames), kStoredFrames)
                                           : Frames();
  }

  void check_animation(const LoadedJob& loaded) {
    const PreparedScene& scene = loaded.scene;
    const Frames stored = frames_to_store(
        loaded,
        rules_.frames.empty() ? uneven_frames(scene.frame_count(), kStoredFrames) : rules_.frames);
    const FrameDigests all = digest_frames(loaded, context_.run);
    // One empty frame may be meant. If all are, this warns and says why.
    if (!all.anything_visible) painter_.paint_still(loaded, scene.at_frame(0));

    // The first golden holds the digests of all the frames.
    std::optional<Record> first;
    bool has_failure = false;
    for (const std::int64_t frame : stored) {
      Record record = paint_frame(loaded, frame);
      if (frame == stored.front()) record.frames = all.digests;
      Judged judged = verdicts_.judge(frame_name(name_, frame), painter_.image(), record);
      has_failure = has_failure || judged.failed;
      if (frame == stored.front()) first = std::move(judged.before);
    }
    const bool was_a_still = !is_absent(context_.files.path_of(name_));
    if (first ? first->version.empty() : was_a_still && is_from_0_1(name_)) {
      verdicts_.blame_version_0_1("did not guard every frame");
    }
    if (was_a_still && !first && is_from_0_1(name_)) {
      verdicts_.supersede(name_);
    } else if (was_a_still) {
      verdicts_.retire(name_, "its input now moves");
    }
    verdicts_.set_animation();
    if (first && !first->frames.empty() && first->frames != all.digests) {
      judge_digests(loaded, stored, first->frames, all.digests, has_failure);
    } else {
      context_.files.leave_failure_images(name_, {}, {});
    }
  }

  Record paint_frame(const LoadedJob& loaded, std::int64_t frame) {
    painter_.paint(loaded, loaded.scene.at_frame(frame));
    return record_of_scene(loaded.scene, painter_.list());
  }

  void judge_digests(const LoadedJob& loaded, const Frames& stored,
                     const std::vector<FrameDigest>& before, const std::vector<FrameDigest>& after,
                     bool has_failure) {
    const Frames changed = changed_frames(before, after);
    const auto is_stored = [&](std::int64_t frame) {
      return std::ranges::binary_search(stored, frame);
    };
    // A digest cannot be held to a tolerance. Stored frames that changed and were forgiven speak
    // for the others; if none of them changed, nothing says that the change is small.
    if (!has_failure && before.size() == after.size() &&
        forgives_pixels(rules_.tolerances.compare) && std::ranges::any_of(changed, is_stored)) {
      note(context_.run,
           fmt::format("{}: {} changed; the stored ones are within the tolerances, and the others "
                       "cannot be measured",
                       name_, counted(changed.size(), "frame")));
      return context_.files.leave_failure_images(name_, {}, {});
    }

    Finding finding{name_, Verdict::different};
    if (before.size() != after.size()) {
      finding.changes.push_back(
          fmt::format("it has {}, not {}", counted(after.size(), "frame"), before.size()));
    }
    if (!changed.empty()) finding.changes.push_back(frames_in_words(changed) + " changed");
    Bytes sample;
    if (!changed.empty() && std::ranges::none_of(changed, is_stored) && !context_.request.update) {
      painter_.paint(loaded, loaded.scene.at_frame(changed.front()));
      sample = encode_png(painter_.image());
      finding.message = fmt::format("its image is frame {}, which has no golden", changed.front());
    }
    verdicts_.add(std::move(finding), sample);
    if (!context_.request.update) return;
    Record record = paint_frame(loaded, stored.front());
    record.frames = after;
    verdicts_.rewrite(frame_name(name_, stored.front()), painter_.image(), record);
  }

  const std::string& name_;
  const CheckContext& context_;
  Painter& painter_;
  InputRules rules_;
  Verdicts verdicts_;
  Frames frames_on_disk_;
};

}  // namespace

JobOutcome check_job(const LoadedJob& loaded, const CheckContext& context, Painter& painter) {
  return JobChecker(loaded.job, context, painter).check(loaded);
}

}  // namespace pinhole
