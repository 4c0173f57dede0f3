#pragma once

#include <array>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>

#include "pipeline/projection-inl.h"
#include "raster/frame.hpp"

// A triangle's way to the screen, one at a time, for what shows its true outline.
namespace pinhole {

using ClipTriangle = std::array<ClipPoint<float>, 3>;

inline ClipTriangle clip_corners(const DrawState& state, const MeshData& mesh,
                                 std::size_t triangle) {
  ClipTriangle corners{};
  for (std::size_t k = 0; k < corners.size(); ++k) {
    const glm::vec3 at = mesh.positions[mesh.triangles[triangle][k]];
    corners[k] = HWY_NAMESPACE::transform(state.clip_from_mesh, at.x, at.y, at.z);
  }
  return corners;
}

/// +1 if it runs clockwise on the screen and −1 if not, wherever its corners lie; 0 if it is culled
/// or seen edge-on.
inline int shown_winding(const DrawState& state, const ClipTriangle& corners) {
  const auto column = [&](int k) { return glm::dvec3(corners[k].x, corners[k].y, corners[k].w); };
  const double volume = glm::determinant(glm::dmat3(column(0), column(1), column(2)));
  const int winding = volume < 0 ? 1 : volume > 0 ? -1 : 0;
  return static_cast<float>(winding) == state.culled_winding ? 0 : winding;
}

/// The share of each corner in the point that is seen at a place on the screen.
inline glm::dvec3 shares_at(const ClipTriangle& corners, glm::dvec2 position, Size size) {
  const auto column = [&](int k) { return glm::dvec3(corners[k].x, corners[k].y, corners[k].w); };
  const glm::dvec3 ray(2 * position.x / size.width - 1, 1 - 2 * position.y / size.height, 1);
  const glm::dvec3 weights(glm::dot(ray, glm::cross(column(1), column(2))),
                           glm::dot(ray, glm::cross(column(2), column(0))),
                           glm::dot(ray, glm::cross(column(0), column(1))));
  const double sum = weights.x + weights.y + weights.z;
  return sum != 0 ? weights / sum : glm::dvec3(1.0 / 3);
}

/// Pixels in x and y, and the reversed depth in z.
inline glm::dvec3 screen_point(const ClipPoint<float>& clip, Size size) {
  const auto ndc = HWY_NAMESPACE::divide_by_w(clip);
  const auto screen = HWY_NAMESPACE::map_to_screen(ndc, size);
  return {screen.x, screen.y, ndc.depth};
}

}  // namespace pinhole
