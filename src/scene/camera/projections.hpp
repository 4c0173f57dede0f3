#pragma once

#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <optional>

#include "pinhole/image.hpp"

// The matrices from the world to view space, and from there to clip space.
namespace pinhole {

/// The unit vector along the part of `vector` that is square to the unit `axis`, if there is any.
std::optional<glm::dvec3> square_to(const glm::dvec3& axis, const glm::dvec3& vector);
/// Where azimuth 0 looks from: +z, or −y if +z is up.
glm::dvec3 front_for(const glm::dvec3& up);
/// Right, up and back, from unit vectors. Looking straight down or up, right is that of azimuth 0.
glm::dmat3 look_along(const glm::dvec3& back, const glm::dvec3& world_up);
/// The view matrix of a camera with those axes.
glm::dmat4 view_from(const glm::dvec3& eye, const glm::dmat3& axes);

/// tan(fov / 2).
double slope_of(double fov_degrees);

// `near` and `far` are distances along −z, and become 0 and w. `magnification` is of x and y.
glm::dmat4 perspective(glm::dvec2 magnification, double near, double far);
glm::dmat4 orthographic(glm::dvec2 magnification, double near, double far);

/// From pixels, counted from the top left corner with +y down.
glm::dmat4 pixel_projection(Size size);

}  // namespace pinhole
