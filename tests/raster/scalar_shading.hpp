#pragma once

#include <cmath>
#include <glm/vec4.hpp>

#include "raster/frame.hpp"

namespace pinhole::test {

/// A triangle, or a part of a clipped one, on the screen.
struct ProjectedTriangle {
  std::uint32_t draw;
  std::size_t place;  ///< In `triangle_order`.
  std::array<std::array<float, 3>, 3> weights;
  std::array<glm::vec4, 3> ndc;  ///< x, y, depth and 1 / w.
  glm::vec2 anchor;
  std::array<glm::vec2, 2> slopes_from_changes;

  /// Per pixel, of a value that changes so much from the first corner to the other two.
  glm::vec2 slopes(float to_second, float to_third) const {
    return to_second * slopes_from_changes[0] + to_third * slopes_from_changes[1];
  }
};

Rgba8 shade_scalar(const Frame& frame, const ProjectedTriangle& triangle, glm::vec2 center);

inline glm::ivec4 rounded(const glm::vec4& value) {
  return {std::lrint(value.x), std::lrint(value.y), std::lrint(value.z), std::lrint(value.w)};
}
inline glm::vec4 as_levels(Rgba8 color) {
  return {color.r, color.g, color.b, color.a};
}
inline Rgba8 as_rgba8(const glm::vec<4, std::uint8_t>& levels) {
  return {levels.r, levels.g, levels.b, levels.a};
}

}  // namespace pinhole::test
