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
  if (pair.is_in_folders) {
    job.options.allow.push_back(side == kGolden ? request.golden : request.actual);
  }
  Scene scene = read_input(job, run);
  return {std::move(job), std::move(scene)};
}

/// `view` is a model's view or a scene's variant.
Scene shown(const Input& input, const std::string& view) {
  Job job = input.job;
  job.view = view;
  return scene_for(input.scene, job, {});
}

std::int64_t frames_of(const PreparedScene& scene) {
  if (!scene.moves()) return 1;
  return scene.duration() ? scene.frame_count()
                          : std::llround(std::ceil(kWatchedSeconds * scene.fps()));
}

void compare_view(const Sides<Input>& inputs, const std::string& view, const RunOptions& run,
                  PictureJudge& judge) {
  const Sides<Scene> scenes{shown(inputs[kGolden], view), shown(inputs[kActual], view)};
  const Sides<const Scene*> framed{&scenes[kGolden], &scenes[kActual]};
  const auto prepared = [&](std::size_t side) {
    const Job& job = inputs[side].job;
    return LoadedJob{job, naming(job.label(), [&] { return PreparedScene(scenes[side], framed); })};
  };
  const Sides<LoadedJob> jobs{prepared(kGolden), prepared(kActual)};
  const PreparedScene& golden = jobs[kGolden].scene;
  const PreparedScene& actual = jobs[kActual].scene;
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
                          jobs[kActual].job.label(), kWatchedSeconds));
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
    if (!judge.compare(painters[kGolden].image(), painters[kActual].image(), label)) {
      differing.push_back(frame);
    }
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
  judge.adopt(
      judge_survey(inputs[kGolden].job.name, sheets[kGolden].image, records[kGolden],
                   sheets[kActual], records[kActual], {options.compare, options.bounds_tolerance}),
      sheets[kGolden].image, sheets[kActual].image);
}

/// The scene itself, as "", and the variants that both have.
std::vector<std::string> common_variants(const Sides<Input>& inputs, PictureJudge& judge) {
  std::vector<std::string> common{""};
  for (std::size_t side = 0; side < inputs.size(); ++side) {
    for (const SceneVariant& variant : inputs[side].scene.variants) {
      if (std::ranges::count(inputs[1 - side].scene.variants, variant.name, &SceneVariant::name) ==
          0) {
        judge.add_change(fmt::format("variant {} is {}", in_quotes(variant.name),
                                     side == kGolden ? "gone" : "new"));
      } else if (side == kGolden) {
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
    const std::size_t side = pair.files[kGolden].empty() ? kActual : kGolden;
    Input input = read_side(pair, side, options, request, run);
    if (pair.kind == PairKind::models) {
      return judge.show_alone(survey_of(input, nullptr, run).image, side);
    }
    const LoadedJob loaded = prepare_job(std::move(input.scene), input.job);
    Painter painter(run);
    painter.paint(loaded, loaded.scene.at_time(0));
    return judge.show_alone(painter.image(), side);
  }
  const Sides<Input> inputs{read_side(pair, kGolden, options, request, run),
                            read_side(pair, kActual, options, request, run)};
  std::vector<std::string> views = options.view.model.views;
  if (pair.kind == PairKind::scenes) views = common_variants(inputs, judge);
  if (views.empty() && options.view.turntable) views = {""};
  if (views.empty()) return compare_surveys(inputs, options, run, judge);
  for (const std::string& view : views) compare_view(inputs, view, run, judge);
}

}  // namespace pinhole
