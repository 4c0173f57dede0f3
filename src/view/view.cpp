#include "pinhole/view.hpp"

#include "base/fail.hpp"
#include "io/models/model_file.hpp"

namespace pinhole {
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

}  // namespace

void apply_options(Scene& scene, const ViewOptions& options) {
  scene.size = options.size.value_or(scene.size);
  scene.scale = options.scale;
  scene.samples = options.samples.value_or(scene.samples);
  scene.renderer = options.renderer.value_or(scene.renderer);
  scene.fps = options.fps.value_or(scene.fps);
  scene.camera.turntable = options.turntable;
  if (options.background) {
    scene.background = *options.background;
    scene.backdrop = {};
  }
  if (options.duration) scene.duration = options.duration;
  if (options.clip && !set_clips(scene.objects, *options.clip) && options.clip != "none") {
    fail("--clip: there is no model with animations");
  }
  naming("-D", [&] {
    for (const auto& param : options.params) set_param(scene, param.first, param.second);
  });
}

Scene load_view(const std::filesystem::path& input, const ViewOptions& options,
                std::string_view view) {
  Scene scene = load_scene(input, {options.allow});
  naming(input.string(), [&] {
    if (is_model_file(input)) return show_model(scene, options, view);
    if (!view.empty()) scene = with_variant(std::move(scene), view);
    apply_options(scene, options);
  });
  return scene;
}

}  // namespace pinhole
