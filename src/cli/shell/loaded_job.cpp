#include "cli/shell/loaded_job.hpp"

#include "base/fail.hpp"
#include "base/spelling.hpp"
#include "base/text.hpp"
#include "cli/shell/model_view.hpp"
#include "io/models/model_file.hpp"

namespace pinhole::cli {
namespace {

/// Returns whether any of the objects or their children has a model with clips.
bool set_clips(std::vector<Object>& objects, const std::string& clip) {
  bool found = false;
  for (Object& object : objects) {
    const ModelPtr* model = std::get_if<ModelPtr>(&object.shape);
    if (model != nullptr && !(*model)->clips.empty()) {
      object.clip = clip;
      found = true;
    }
    found = set_clips(object.children, clip) || found;
  }
  return found;
}

void apply_options(Scene& scene, const SceneOptions& options) {
  scene.size = options.size.value_or(scene.size);
  scene.scale = options.scale;
  scene.samples = options.samples.value_or(scene.samples);
  scene.renderer = options.renderer.value_or(scene.renderer);
  scene.fps = options.fps.value_or(scene.fps);
  scene.camera.turntable = options.turntable;
  if (options.background) scene.background = *options.background;
  if (options.duration) scene.duration = options.duration;
  if (options.clip && !set_clips(scene.objects, *options.clip) && options.clip != "none") {
    fail("--clip: there is no model with animations");
  }
  for (const auto& [name, value] : options.params) {
    if (!scene.params.contains(name)) {
      std::vector<std::string_view> names;
      for (const auto& param : scene.params) names.emplace_back(param.first);
      fail("-D: unknown param {}; {}", in_quotes(name), suggestion(name, names));
    }
    scene.params[name] = value;
  }
}

}  // namespace

Scene read_input(const Job& job, const SceneOptions& options) {
  Scene scene = job.piped_text ? naming(job.label(), [&] { return parse_scene(*job.piped_text); })
                               : load_scene(job.input);
  for (const std::string& warning : scene.warnings) warn(options, warning);
  return scene;
}

LoadedJob prepare_job(Scene scene, const Job& job, const SceneOptions& options) {
  return naming(job.label(), [&] {
    const bool is_model = is_model_file(job.input);
    // A model turns at rest unless a clip is asked for.
    if (is_model && options.turntable) scene.objects.front().clip.reset();
    apply_options(scene, options);
    if (is_model) show_model(scene, options.model, job.view);
    return LoadedJob{job, PreparedScene(scene), scene.files};
  });
}

LoadedJob load_job(const Job& job, const SceneOptions& options) {
  return prepare_job(read_input(job, options), job, options);
}

}  // namespace pinhole::cli
