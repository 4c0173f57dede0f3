#pragma once

#include <vector>

#include "light/light_levels.hpp"
#include "pinhole/environment.hpp"

namespace pinhole {

/// A patch of an environment, for which one shadow map stands.
struct SkyPatch {
  glm::vec3 direction;  ///< Unit, toward the middle of its light.
  float solid_angle;
  float power;   ///< Its luminance times that.
  float spread;  ///< The standard deviation of its light's direction, in radians.
  glm::vec3 mean;
};

struct Environment::Data {
  /// Level k is the reflection at roughness k / (kLevels − 1).
  static constexpr int kLevels = 9;

  LightLevels levels;
  glm::vec3 mean{0};
  std::vector<SkyPatch> patches;
};

inline float luminance(const glm::vec3& light) {
  return 0.2126F * light.r + 0.7152F * light.g + 0.0722F * light.b;
}

/// Divides the whole sphere, more finely where it is bright.
std::vector<SkyPatch> sky_patches(const FloatImage& environment);

}  // namespace pinhole
