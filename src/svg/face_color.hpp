#pragma once

#include <glm/vec3.hpp>

#include "raster/frame.hpp"

namespace pinhole::svg {

/// The colour of a triangle with no texture and one normal, at the point that has these shares of
/// its corners.
Rgba8 face_color(const Frame& frame, std::size_t draw, std::size_t triangle, bool is_clockwise,
                 glm::vec3 shares);

}  // namespace pinhole::svg
