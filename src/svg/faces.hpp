#pragma once

#include <array>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>
#include <vector>

#include "raster/frame.hpp"

namespace pinhole::svg {

/// Twice the area of the triangle between two vectors: above 0 if it turns clockwise on the screen.
inline double wedge(glm::dvec2 first, glm::dvec2 second) {
  return first.x * second.y - first.y * second.x;
}

/// A triangle on the screen, of one colour.
struct Face {
  std::array<glm::dvec3, 3> corners;  ///< Clockwise, with the reversed depth as z.
  glm::dvec2 depth_per_pixel;
  std::uint32_t draw;
  Rgba8 color;
  /// Otherwise it is in the embedded picture or is not painted at all, and only hides things.
  bool is_vector;

  bool is_opaque() const { return color.a == 255; }
  double depth_at(glm::dvec2 point) const {
    return corners[0].z + glm::dot(depth_per_pixel, point - glm::dvec2(corners[0]));
  }
};

/// Whether a draw's faces are painted in a way that plain fills cannot show.
bool needs_picture(const Frame& frame, std::size_t draw);

/// What is left of the triangles after culling and clipping, in the scene's order. One whose colour
/// varies is cut into small ones. The frame's draws are settled.
std::vector<Face> screen_faces(const Frame& frame);

}  // namespace pinhole::svg
