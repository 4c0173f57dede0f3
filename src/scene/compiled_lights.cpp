#include "scene/compiled_lights.hpp"

#include <glm/geometric.hpp>

#include "base/fail.hpp"
#include "image/linear_light.hpp"

namespace pinhole {
namespace {

using Kind = Light::Kind;

constexpr std::size_t kMaxLights = 64;
constexpr Range kIntensityRange{0, 1e6};

/// A key light from the upper left and a weak one from the right. From the default and the
/// isometric views, a cube's three faces all differ.
std::vector<Light> default_lights() {
  return {{Kind::ambient, {}, 0.15},
          {Kind::direction, {2, -3, -3}, 0.8, kWhite, Light::Space::camera},
          {Kind::direction, {-3, 1, -3}, 0.2, kWhite, Light::Space::camera}};
}

}  // namespace

CompiledLights::CompiledLights(const std::optional<std::vector<Light>>& lights,
                               Compiler& compiler) {
  const KeyPath list("lights");
  if (lights && lights->size() > kMaxLights) list.fail("a scene has at most {}", kMaxLights);
  for (const Light& light : lights ? *lights : default_lights()) {
    const KeyPath place = list[lights_.size()];
    const KeyPath vector = place / (light.kind == Kind::position ? "position" : "direction");
    const KeyPath intensity = place / (light.kind == Kind::ambient ? "ambient" : "intensity");
    lights_.push_back({light.kind,
                       light.space,
                       {light.vector, compiler, vector},
                       {light.intensity, compiler, intensity, kIntensityRange},
                       {light.color, compiler, place / "color"}});
  }
}

void CompiledLights::evaluate(Moment moment, Lighting& lighting) const {
  lighting.ambient = glm::vec3(0);
  lighting.lamps.clear();
  for (std::size_t index = 0; index < lights_.size(); ++index) {
    const CompiledLight& light = lights_[index];
    const Color color = light.color.at(moment);
    const glm::vec3 radiance = light.intensity.at(moment) * linear_channels(color);
    if (light.kind == Kind::ambient) {
      lighting.ambient += radiance;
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
    lighting.lamps.push_back({vector, is_positional, radiance});
  }
}

}  // namespace pinhole
