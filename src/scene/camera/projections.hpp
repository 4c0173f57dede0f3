#pragma once

#include <glm/mat4x4.hpp>

#include "pinhole/image.hpp"

// The matrices from view space to clip space.
namespace pinhole {

// `near` and `far` are distances along −z, and become 0 and w. `magnification` is of x and y.
glm::dmat4 perspective(glm::dvec2 magnification, double near, double far);
glm::dmat4 orthographic(glm::dvec2 magnification, double near, double far);

/// From pixels, counted from the top left corner with +y down.
glm::dmat4 pixel_projection(Size size);

}  // namespace pinhole
