#include "scene/panels.hpp"

#include <algorithm>
#include <cmath>

#include "base/fail.hpp"

namespace pinhole {

PanelPlace place_of(const ScenePanel& panel, Compiler& compiler) {
  const KeyPath key("rect");
  std::array<double, 4> rect{};
  for (std::size_t index = 0; index < rect.size(); ++index) {
    rect[index] = constant_value(panel.rect[index], compiler, key[index], {});
  }
  // Edges are rounded, not sizes, so that thirds of a picture meet.
  const glm::dvec2 low = glm::round(glm::dvec2(rect[0], rect[1]));
  const glm::dvec2 high = glm::round(glm::dvec2(rect[0] + rect[2], rect[1] + rect[3]));
  const Size whole = compiler.vocabulary.size;
  if (rect[2] < 1 || rect[3] < 1 || low.x < 0 || low.y < 0 || high.x > whole.width ||
      high.y > whole.height) {
    key.fail(
        "[{:g}, {:g}, {:g}, {:g}] is no x, y, width and height of whole pixels within the picture "
        "of {}x{}",
        rect[0], rect[1], rect[2], rect[3], whole.width, whole.height);
  }
  const glm::ivec2 unscaled = high - low;
  const glm::ivec2 corner = glm::round(low * compiler.pixel_scale);
  const glm::ivec2 size = glm::max(glm::ivec2(glm::round(high * compiler.pixel_scale)) - corner, 1);
  return {{unscaled.x, unscaled.y}, corner, {size.x, size.y}};
}

Scene settings_of(const ScenePanel& panel, Size unscaled_size, const Scene& scene) {
  const bool has_backdrop = panel.background || panel.backdrop.environment || panel.backdrop.image;
  Scene settings{.size = unscaled_size,
                 .scale = scene.scale,
                 .background = panel.background.value_or(scene.background),
                 .ink = scene.ink,
                 .samples = panel.samples.value_or(scene.samples),
                 .renderer = panel.renderer.value_or(scene.renderer),
                 .params = scene.params,
                 .derived_params = scene.derived_params,
                 .camera = panel.camera.value_or(scene.camera),
                 .lights = panel.lights ? panel.lights : scene.lights,
                 .fps = scene.fps,
                 .backdrop = has_backdrop ? panel.backdrop : scene.backdrop,
                 .occlusion = panel.occlusion.value_or(scene.occlusion),
                 .ground = panel.ground.value_or(scene.ground),
                 .tone_map = panel.tone_map.value_or(scene.tone_map),
                 .exposure = panel.exposure.value_or(scene.exposure)};
  settings.camera.turntable = settings.camera.turntable || scene.camera.turntable;
  naming("params", [&] {
    for (const auto& param : panel.params) set_param(settings, param.first, param.second);
  });
  return settings;
}

void share_scales(std::span<Picture* const> pictures) {
  struct Scaled {
    Framing* framing;
    int pixels;
    double units_a_pixel;
  };
  std::vector<Scaled> views;
  for (Picture* picture : pictures) {
    Framing* framing = picture->framing();
    if (framing == nullptr || !picture->camera().fits_height()) continue;
    views.push_back({framing, picture->size().height, framing->height / picture->size().height});
  }
  for (const Scaled& view : views) {
    const Box& bounds = view.framing->bounds;
    for (const Scaled& other : views) {
      if (other.framing->bounds.min == bounds.min && other.framing->bounds.max == bounds.max) {
        view.framing->height = std::max(view.framing->height, other.units_a_pixel * view.pixels);
      }
    }
  }
}

}  // namespace pinhole
