#pragma once

#include <glm/vec3.hpp>

#include "pinhole/color.hpp"

namespace pinhole {

inline glm::dvec3 linear_channels(const Color& color) {
  return {linear_from_srgb(color.r), linear_from_srgb(color.g), linear_from_srgb(color.b)};
}

}  // namespace pinhole
