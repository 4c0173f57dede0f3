#pragma once

#include <cstdint>
#include <glm/vec3.hpp>

#include "pinhole/buffer.hpp"
#include "pinhole/image.hpp"

namespace pinhole {

/// What to draw beside the colour, or in its place.
struct PassChoice {
  bool depth = false;
  bool normal = false;
  bool id = false;

  bool any() const { return depth || normal || id; }
  bool operator==(const PassChoice&) const = default;
};

/// What lies at each pixel's centre, in rows from the top, and 0 where there is nothing. A
/// translucent surface counts where it is at least half opaque. A pass not chosen is empty.
struct Passes {
  Size size;
  Buffer<float> depth;       ///< The distance along the camera's axis, in scene units.
  Buffer<glm::vec3> normal;  ///< Unit, in the world, on the viewer's side. 0 on lines and points.
  Buffer<std::uint16_t> id;  ///< The object's.
};

}  // namespace pinhole
