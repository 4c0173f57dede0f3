#include "review/drawn_pair.hpp"

#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "batch/painter.hpp"
#include "batch/reporting.hpp"
#include "golden/frame_digests.hpp"
#include "golden/judging.hpp"
#include "golden/record_changes.hpp"

namespace pinhole {
namespace {

struct Input {
  Job job;
  Scene scene;
};

Input read_side(const Pair& pair, std::size_t side, const PairOptions& options,
                const DiffRequest& request, const RunOptions& run) {
  Job job{pair.files[side], pair.name, options.view};
  if (pair.is_in_folders) job.options.allow.push_back(side == 0 ? request.golden : request.actual);
  Scene scene = read_input(job, run);
  return {std::move(job), std::move(scene)};
}

/// With the options applied. `view` is a model's view or a scene's variant.
Scene shown(const Input& input, PairKind kind, const std::string& view) {
  return naming(input.job.label(), [&] {
    Scene scene = input.scene;
    if (kind == PairKind::models) {
      show_model(scene, input.job.options, view);
    } else {
      if (!view.empty()) scene = with_variant(std::move(scene), view);
      apply_options(scene, input.job.options);
    }
    return scene;
  });
}

std::int64_t frames_of(const PreparedScene& scene) {
  if (!scene.moves()) return 1;
  return scene.duration() ? scene.frame_count()
                          : std::llround(std::ceil(kWatchedSeconds * scene.fps()));
}

void compare_view(const Sides<Input>& inputs, PairKind kind, const std::string& view,
                  const RunOptions& run, PictureJudge& judge) {
  const Sides<Scene> scenes{shown(inputs[0], kind, view), shown(inputs[1], kind, view)};
  const Sides<const Scene*> framed{&scenes[0], &scenes[1]};
  const auto prepared = [&](std::size_t side) {
    const Job& job = inputs[side].job;
    return LoadedJob{job, naming(job.label(), [&] { return PreparedScene(scenes[side], framed); })};
  };
  const Sides<LoadedJob> jobs{prepared(0), prepared(1)};
  const PreparedScene& golden = jobs[0].scene;
  const PreparedScene& actual = jobs[1].scene;
  const std::string prefix = view.empty() ? "" : view + ": ";
  const std::int64_t common = std::min(frames_of(golden), frames_of(actual));
  if (frames_of(golden) != frames_of(actual)) {
    judge.add_change(fmt::format("{}{} in place of {}", prefix, counted(frames_of(actual), "frame"),
                                 frames_of(golden)));
  }
  if (common > 1 && golden.fps() != actual.fps()) {
    judge.add_change(
        fmt::format("{}{} frames a second, not {}", prefix, actual.fps(), golden.fps()));
  }

  if (common > 1 && !actual.duration()) {
    note(run, fmt::format("{} moves but has no duration, so its first {:g} seconds are compared; "
                          "--duration chooses another span",
                          jobs[1].job.label(), kWatchedSeconds));
  }

  Sides<Painter> painters{Painter(run), Painter(run)};
  std::vector<std::int64_t> differing;
  for (std::int64_t frame = 0; frame < common; ++frame) {
    for (std::size_t side = 0; side < jobs.size(); ++side) {
      const Moment moment = jobs[side].scene.at_frame(frame);
      if (common == 1) {
        painters[side].paint_still(jobs[side], moment);
      } else {
        painters[side].paint(jobs[side], moment);
      }
    }
    const std::string label = common == 1 ? view : fmt::format("{}frame {}", prefix, frame);
    if (!judge.compare(painters[0].image(), painters[1].image(), label)) differing.push_back(frame);
  }
  if (differing.empty() || (common == 1 && view.empty())) return;
  judge.add_change(common == 1 ? view + " differs" : prefix + differing_frames(differing));
}

SurveySheet survey_of(const Input& input, const Scene* other, const RunOptions& run) {
  SurveySheet sheet = naming(input.job.label(), [&] {
    return draw_survey(input.scene, input.job.options, {.simd = run.simd}, other);
  });
  if (sheet.is_blank) warn(run, input.job.label() + ": nothing is visible");
  return sheet;
}

void compare_surveys(const Sides<Input>& inputs, const PairOptions& options, const RunOptions& run,
                     PictureJudge& judge) {
  Sides<SurveySheet> sheets;
  Sides<Record> records;
  for (std::size_t side = 0; side < inputs.size(); ++side) {
    const Input& input = inputs[side];
    sheets[side] = survey_of(input, &inputs[1 - side].scene, run);
    records[side] =
        naming(input.job.label(), [&] { return record_of_model(input.scene, input.job.options); });
  }
  judge.adopt(judge_survey(inputs[0].job.name, sheets[0].image, records[0], sheets[1], records[1],
                           {options.compare, options.bounds_tolerance}),
              sheets[0].image, sheets[1].image);
}

/// The scene itself, as "", and the variants that both have.
std::vector<std::string> common_variants(const Sides<Input>& inputs, PictureJudge& judge) {
  std::vector<std::string> common{""};
  for (std::size_t side = 0; side < inputs.size(); ++side) {
    for (const SceneVariant& variant : inputs[side].scene.variants) {
      if (std::ranges::count(inputs[1 - side].scene.variants, variant.name, &SceneVariant::name) ==
          0) {
        judge.add_change(
            fmt::format("variant {} is {}", in_quotes(variant.name), side == 0 ? "gone" : "new"));
      } else if (side == 0) {
        common.push_back(variant.name);
      }
    }
  }
  return common;
}

}  // namespace

void compare_drawn_pair(const Pair& pair, const PairOptions& options, const DiffRequest& request,
                        const RunOptions& run, PictureJudge& judge) {
  if (!pair.has_both()) {
    const std::size_t side = pair.files[0].empty() ? 1 : 0;
    Input input = read_side(pair, side, options, request, run);
    if (pair.kind == PairKind::models) {
      return judge.show_alone(survey_of(input, nullptr, run).image, side);
    }
    const LoadedJob loaded = prepare_job(std::move(input.scene), input.job);
    Painter painter(run);
    painter.paint(loaded, loaded.scene.at_time(0));
    return judge.show_alone(painter.image(), side);
  }
  const Sides<Input> inputs{read_side(pair, 0, options, request, run),
                            read_side(pair, 1, options, request, run)};
  std::vector<std::string> views = options.view.model.views;
  if (pair.kind == PairKind::scenes) views = common_variants(inputs, judge);
  if (views.empty() && options.view.turntable) views = {""};
  if (views.empty()) return compare_surveys(inputs, options, run, judge);
  for (const std::string& view : views) compare_view(inputs, pair.kind, view, run, judge);
}

}  // namespace pinhole
