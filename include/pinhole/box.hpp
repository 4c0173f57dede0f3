#pragma once

#include <glm/common.hpp>
#include <glm/vec3.hpp>
#include <limits>

namespace pinhole {

/// An axis-aligned box, empty until a point is added.
struct Box {
  glm::dvec3 min{std::numeric_limits<double>::infinity()};
  glm::dvec3 max{-std::numeric_limits<double>::infinity()};

  bool empty() const { return min.x > max.x; }
  glm::dvec3 center() const { return (min + max) * 0.5; }
  glm::dvec3 extent() const { return max - min; }
  /// Bits 0, 1 and 2 of `index` choose the high end of x, y and z.
  glm::dvec3 corner(int index) const {
    return {(index & 1) != 0 ? max.x : min.x, (index & 2) != 0 ? max.y : min.y,
            (index & 4) != 0 ? max.z : min.z};
  }

  void add(const glm::dvec3& point) { add(Box{point, point}); }
  void add(const Box& other) {
    min = glm::min(min, other.min);
    max = glm::max(max, other.max);
  }
};

}  // namespace pinhole
