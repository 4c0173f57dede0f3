#include "scene/compiled_lights.hpp"

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <numbers>

#include "base/fail.hpp"
#include "base/portable_math.hpp"
#include "image/linear_light.hpp"
#include "scene/camera/projections.hpp"
#include "scene/values/compiled_transform.hpp"

namespace pinhole {
namespace {

using Kind = Light::Kind;

constexpr std::size_t kMaxLights = 64;
constexpr Range kIntensityRange{0, 1e6};
constexpr Range kSoftnessRange{0, 90};

/// A key light from the upper left and a weak one from the right. From the default and the
/// isometric views, a cube's three faces all differ.
std::vector<Light> default_lights() {
  return {{Kind::ambient, {}, 0.15},
          {Kind::direction, {2, -3, -3}, 0.8, kWhite, Light::Space::camera},
          {Kind::direction, {-3, 1, -3}, 0.2, kWhite, Light::Space::camera}};
}

/// Without the scale that a `matrix` camera's view may have.
glm::dmat3 world_from_light(const glm::dmat4& light_from_world) {
  glm::dmat3 axes = glm::inverse(glm::dmat3(light_from_world));
  for (int axis = 0; axis < 3; ++axis) {
    const double length = glm::length(axes[axis]);
    if (!std::isnormal(length)) return glm::dmat3(1);
    axes[axis] /= length;
  }
  return axes;
}

}  // namespace

CompiledLights::CompiledLights(const Scene& scene, bool has_physical_faces,
                               const glm::dmat3& upright_from_world, Compiler& compiler)
    : are_default_(!scene.lights),
      upright_from_world_(upright_from_world),
      occlusion_(scene.occlusion),
      tone_map_(scene.tone_map),
      exposure_(scene.exposure, compiler, KeyPath("exposure"), kIntensityRange) {
  const KeyPath list("lights");
  std::vector<Light> lights = scene.lights.value_or(default_lights());
  if (lights.size() > kMaxLights) list.fail("a scene has at most {}", kMaxLights);
  if (are_default_ && (has_physical_faces || scene.backdrop.environment || scene.ground)) {
    lights.push_back({Kind::environment});
  }
  for (const Light& light : lights) {
    const KeyPath place = list[lights_.size()];
    const KeyPath vector = place / (light.kind == Kind::position ? "position" : "direction");
    const KeyPath intensity = place / (light.kind == Kind::ambient ? "ambient" : "intensity");
    lights_.push_back({light.kind,
                       light.space,
                       light.shadow,
                       {light.vector, compiler, vector},
                       {light.intensity, compiler, intensity, kIntensityRange},
                       {light.color, compiler, place / "color"},
                       {light.softness, compiler, place / "softness", kSoftnessRange},
                       {light.rotate, compiler, place / "rotate"}});
    if (light.kind != Kind::environment) continue;
    if (environment_) place.fail("a scene has at most one environment");
    is_studio_ = !light.environment;
    environment_ = is_studio_ ? studio_environment() : light.environment;
  }
  if (scene.backdrop.environment && !environment_) {
    fail(R"(background: no light is an environment; add one, such as {{"environment": "studio"}})");
  }
}

Lighting::Surroundings CompiledLights::surroundings(const CompiledLight& light, Moment moment,
                                                    const glm::dmat4& light_from_world) const {
  glm::dmat3 environment_from_light = rotation(-light.rotate.at(moment), {0, 1, 0});
  if (!is_studio_) {
    environment_from_light *= upright_from_world_ * world_from_light(light_from_world);
  }
  return {environment_, static_cast<float>(light.intensity.at(moment)), environment_from_light,
          !are_default_};
}

void CompiledLights::evaluate(Moment moment, Lighting& lighting) const {
  lighting = {.light_from_world = lighting.light_from_world};
  lighting.occlusion = occlusion_;
  lighting.tone_map = tone_map_;
  lighting.exposure = static_cast<float>(exposure_.at(moment));
  for (std::size_t index = 0; index < lights_.size(); ++index) {
    const CompiledLight& light = lights_[index];
    if (light.kind == Kind::environment) {
      lighting.surroundings = surroundings(light, moment, lighting.light_from_world);
      continue;
    }
    const Color color = light.color.at(moment);
    const glm::vec3 radiance = light.intensity.at(moment) * linear_channels(color);
    if (light.kind == Kind::ambient) {
      lighting.ambient += radiance;
      if (!are_default_) lighting.physical_ambient += radiance;
      continue;
    }

    const bool is_positional = light.kind == Kind::position;
    glm::dvec3 vector = light.vector.at(moment);
    if (light.space == Light::Space::world) {
      vector = lighting.light_from_world * glm::dvec4(vector, is_positional ? 1 : 0);
    }
    if (!is_positional) {
      const double length = glm::length(vector);
      if (!(length > 0)) fail("lights[{}].direction: has no length {}", index, when(moment));
      vector /= -length;
    }
    lighting.lamps.push_back({.vector = vector,
                              .is_positional = is_positional,
                              .radiance = radiance,
                              .casts_shadow = light.casts_shadow,
                              .softness = light.softness.at(moment),
                              .lights_physical = !are_default_});
  }
}

void add_model_lamps(std::span<const ModelLight> lights, Lighting& lighting) {
  for (const ModelLight& light : lights) {
    const glm::dmat4 frame = lighting.light_from_world * light.model_from_light;
    const bool is_positional = light.kind != ModelLight::Kind::directional;
    const std::optional<glm::dvec3> back = square_to(glm::dvec3(0), frame[2]);
    // A node that is scaled to nothing is how files switch things off.
    if (!back) continue;
    // A white matte surface sends out 1/π of the lux that it gets.
    Lighting::Lamp lamp{
        .vector = is_positional ? glm::dvec3(frame[3]) : *back,
        .is_positional = is_positional,
        .radiance = light.color * static_cast<float>(light.intensity / std::numbers::pi),
        .lights_plain = false,
        .falls_off = is_positional};
    if (light.range && is_positional) lamp.range = *light.range;
    if (light.kind == ModelLight::Kind::spot) {
      lamp.spot = Lighting::Lamp::Spot{-*back, portable::cos(light.inner_cone),
                                       portable::cos(light.outer_cone)};
    }
    lighting.lamps.push_back(lamp);
  }
}

}  // namespace pinhole
