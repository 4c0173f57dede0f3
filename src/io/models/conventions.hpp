#pragma once

#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "model/model.hpp"

// Readings that several formats share, where files differ from each other or from our types.
namespace pinhole {

/// Where a colour is needed and the file gives none, as for the plain vertices of a coloured mesh.
inline constexpr Color kUnstatedColor{0.8F, 0.8F, 0.8F};

/// A vertex or face colour that leaves the material's as it is.
inline constexpr Rgba8 kOpaqueWhite{255, 255, 255, 255};

/// Exporters write NaN for the normal of a face with no area. Zero asks for a generated one.
inline glm::vec3 usable_normal(const glm::vec3& normal) {
  return std::isfinite(normal.x + normal.y + normal.z) ? normal : glm::vec3(0);
}

inline bool is_finite_point(const glm::vec3& position) {
  return std::isfinite(position.x) && std::isfinite(position.y) && std::isfinite(position.z);
}

/// What stands for full strength among colour channels that go up to `highest`. Colours from 0 to
/// 1 overshoot a little in some files.
inline double full_color_level(double highest) {
  return highest < 2 ? 1 : highest < 256 ? 255 : 65535;
}

/// For a reader to call before it makes room.
inline void check_vertex_count(std::uint64_t count) {
  if (count > kMaxMeshElements) fail("a mesh holds at most {} vertices", kMaxMeshElements);
}

inline float unit_clamped(double value) {
  return value > 0 ? static_cast<float>(std::min(value, 1.0)) : 0;
}

/// Clamps, and encodes as sRGB.
inline Color color_from_linear(const glm::dvec3& linear) {
  const auto encoded = [](double c) { return c >= 1 ? 1 : unit_clamped(srgb_from_linear(c)); };
  return {encoded(linear.r), encoded(linear.g), encoded(linear.b)};
}

/// Exporters write a full-strength specular colour by default, and exponents down to 0. Taken at
/// their word, these would wash a model out. Physical shading gets the roughness whose lobe is as
/// wide, and a common dielectric's reflectance from a strength of 0.5 up.
inline void set_phong_highlight(Material& material, double strength, double exponent) {
  constexpr float kStrongest = 0.25F;
  constexpr double kBroadest = 8;
  material.specular = exponent >= 1 ? kStrongest * unit_clamped(strength) : 0;
  material.shininess =
      static_cast<float>(exponent > kBroadest ? std::min(exponent, 1e3) : kBroadest);
  material.specular_weight = unit_clamped(2 * strength);
  material.roughness = exponent >= 1 ? unit_clamped(std::sqrt(std::sqrt(2 / (exponent + 2)))) : 1;
}

}  // namespace pinhole
