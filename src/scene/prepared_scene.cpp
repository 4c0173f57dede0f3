#include "scene/prepared_scene.hpp"

#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "scene/camera/compiled_camera.hpp"
#include "scene/compiled_lights.hpp"
#include "scene/objects/clips.hpp"

namespace pinhole {
namespace {

constexpr double kTurntableSeconds = 4;

Size scaled_size(const Scene& scene) {
  const auto side = [&](int pixels) {
    const double scaled = std::round(pixels * scene.scale);
    if (pixels < 1 || !(scaled >= 1 && scaled <= kMaxImageSide)) {
      fail("size: {}x{}{}: each side must be from 1 to {} pixels", scene.size.width,
           scene.size.height, scene.scale == 1 ? "" : fmt::format(" scaled by {:g}", scene.scale),
           kMaxImageSide);
    }
    return static_cast<int>(scaled);
  };
  return {side(scene.size.width), side(scene.size.height)};
}

int checked_samples(int samples) {
  if (samples != 1 && samples != 4 && samples != 16) {
    fail("samples: must be 1, 4 or 16, not {}", samples);
  }
  return samples;
}

std::optional<double> duration_of(const Scene& scene) {
  if (!(scene.fps > 0 && scene.fps <= kMaxFps)) {
    fail("animation.fps: must be above 0 and at most {:g}, not {:g}", kMaxFps, scene.fps);
  }
  std::optional<double> duration = scene.duration;
  if (!duration) duration = longest_clip(scene.objects, KeyPath("objects"));
  if (!duration && scene.camera.turntable) duration = kTurntableSeconds;
  if (duration && !(*duration > 0)) {
    fail("animation.duration: must be above 0, not {:g}", *duration);
  }
  if (duration && *duration * scene.fps > kMaxFrames) {
    fail("animation: {:g} seconds at {:g} fps is more than the limit of {} frames", *duration,
         scene.fps, kMaxFrames);
  }
  return duration;
}

Compiler compiler_for(const Scene& scene) {
  for (const auto& [name, value] : scene.params) {
    naming("params", [&name = name] { check_param_name(name); });
    if (!std::isfinite(value)) fail("params.{}: the value is not finite", name);
  }
  return {{scene.params, scene.size, duration_of(scene), {}}, scene.scale};
}

StyleDefaults style_defaults(const Scene& scene) {
  const bool is_lit = scene.camera.type == Camera::Type::perspective ||
                      scene.camera.type == Camera::Type::orthographic;
  return {is_lit ? Shading::smooth : Shading::unlit, scene.renderer, scene.scale, scene.ink};
}

}  // namespace

struct PreparedScene::Parts {
  Parts(const Scene& scene, Size image_size, Compiler compiler)
      : size(image_size),
        pixel_scale(scene.scale),
        samples(checked_samples(scene.samples)),
        renderer(scene.renderer),
        fps(scene.fps),
        duration(compiler.vocabulary.duration),
        background(scene.background, compiler, KeyPath("background")),
        camera(scene.camera, compiler),
        lights(scene.lights, compiler),
        objects(scene.objects, compiler, style_defaults(scene)),
        uses_time(compiler.timed_formulas > 0 || camera.uses_time() || objects.uses_time()) {
    const bool view_changes = camera.uses_time() || objects.uses_time();
    if (duration && view_changes) {
      for (const double time : survey_times(*duration, compiler.key_times, objects.draw_count())) {
        survey_moments.push_back({time, time * fps});
      }
    } else {
      survey_moments.emplace_back();
    }
    if (!camera.needs_framing()) {
      framing.emplace();
    } else if (duration || !view_changes) {
      Survey survey(objects, survey_moments);
      framing = camera.frame(survey, size);
      bounds = survey.bounds();
    }
  }

  /// A scene that moves but has no duration is a still at whatever time is asked for.
  Framing framing_at(Moment moment) const {
    if (framing) return *framing;
    Survey survey(objects, {moment});
    return camera.frame(survey, size);
  }

  Size size;
  double pixel_scale;
  int samples;
  RendererKind renderer;
  double fps;
  std::optional<double> duration;
  PaintFormula background;
  CompiledCamera camera;
  CompiledLights lights;
  ObjectTree objects;
  bool uses_time;
  std::vector<Moment> survey_moments;
  std::optional<Framing> framing;
  std::optional<Box> bounds;  ///< Where framing has found them already.
};

PreparedScene::PreparedScene(const Scene& scene) {
  const Size image_size = scaled_size(scene);
  parts_ = std::make_shared<Parts>(scene, image_size, compiler_for(scene));
}

Size PreparedScene::size() const {
  return parts_->size;
}

Camera::Type PreparedScene::camera_type() const {
  return parts_->camera.type();
}

double PreparedScene::fps() const {
  return parts_->fps;
}

std::optional<double> PreparedScene::duration() const {
  return parts_->duration;
}

std::int64_t PreparedScene::frame_count() const {
  const std::optional<double> seconds = duration();
  return seconds ? std::max<std::int64_t>(1, std::llround(*seconds * fps())) : 0;
}

bool PreparedScene::is_animated() const {
  return parts_->duration && parts_->uses_time;
}

bool PreparedScene::moves() const {
  return parts_->uses_time;
}

Color PreparedScene::background(Moment moment) const {
  return parts_->background.at(moment);
}

bool PreparedScene::is_framed_automatically() const {
  return parts_->camera.follows_contents();
}

Box PreparedScene::content_bounds() const {
  const Parts& parts = *parts_;
  return parts.bounds ? *parts.bounds : Survey(parts.objects, parts.survey_moments).bounds();
}

void PreparedScene::evaluate(Moment moment, DrawList& list) const {
  if (!std::isfinite(moment.seconds)) fail("the time is not finite");
  const Parts& parts = *parts_;
  list.size = parts.size;
  list.samples = parts.samples;
  list.pixel_scale = parts.pixel_scale;
  list.renderer = parts.renderer;
  list.background = parts.background.at(moment);
  parts.objects.evaluate(moment, list);
  parts.camera.evaluate(moment, parts.framing_at(moment), list);
  parts.lights.evaluate(moment, list.lighting);
}

}  // namespace pinhole
