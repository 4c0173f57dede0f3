#include "batch/loaded_job.hpp"

#include "base/fail.hpp"
#include "batch/reporting.hpp"
#include "io/models/model_file.hpp"

namespace pinhole {

Scene read_input(const Job& job, const RunOptions& run) {
  const std::optional<ModelStyle> style = job.options.model.style;
  const bool is_in_ink =
      is_model_file(job.input) && (style == ModelStyle::wire || style == ModelStyle::technical);
  const LoadOptions options{.allowed_folders = job.options.allow, .reads_textures = !is_in_ink};
  Scene scene = job.piped_text
                    ? naming(job.label(), [&] { return parse_scene(*job.piped_text, {}, options); })
                    : load_scene(job.input, options);
  for (const std::string& warning : scene.warnings) warn(run, warning);
  for (const std::string& message : scene.notes) note(run, message);
  return scene;
}

Scene scene_for(Scene scene, const Job& job, const RunOptions& run) {
  if (is_model_file(job.input)) {
    scene.warnings.clear();
    naming(job.label(), [&] { show_model(scene, job.options, job.view); });
    // The views of one model would all say the same.
    const std::vector<std::string>& views = job.options.model.views;
    if (!job.view.empty() && !views.empty() && job.view != views.front()) return scene;
    for (const std::string& warning : scene.warnings) warn(run, warning);
    return scene;
  }
  naming(job.label(), [&] {
    if (!job.view.empty()) scene = with_variant(std::move(scene), job.view);
    apply_options(scene, job.options);
  });
  return scene;
}

LoadedJob prepare_job(Scene scene, const Job& job, const RunOptions& run) {
  std::optional<Scene> model_scene;
  if (is_model_file(job.input)) model_scene = scene;
  scene = scene_for(std::move(scene), job, run);
  return naming(job.label(), [&] {
    return LoadedJob{job, PreparedScene(scene), scene.files, std::move(model_scene)};
  });
}

LoadedJob load_job(const Job& job, const RunOptions& run) {
  return prepare_job(read_input(job, run), job, run);
}

IdNames id_names_for(const LoadedJob& loaded, PassChoice passes) {
  return passes.id ? naming(loaded.job.label(), [&] { return loaded.scene.id_names(); })
                   : IdNames();
}

Moment moment_of(const StillMoment& moment, const LoadedJob& loaded, const RunOptions& run) {
  const PreparedScene& scene = loaded.scene;
  if (moment.time && moment.frame) fail("give --time or --frame, not both");
  if (!moment.frame) return scene.at_time(moment.time.value_or(0));
  if (scene.frame_count() > 0 && *moment.frame >= scene.frame_count()) {
    warn(run, fmt::format("--frame: {} is past the end; {} has frames 0..{}", *moment.frame,
                          loaded.job.label(), scene.frame_count() - 1));
  }
  return scene.at_frame(*moment.frame);
}

}  // namespace pinhole
