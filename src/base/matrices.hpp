#pragma once

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>

// What glm lacks.
namespace pinhole {

inline double largest(const glm::dvec3& vector) {
  return std::max({vector.x, vector.y, vector.z});
}

inline bool is_finite(const glm::dmat4& matrix) {
  const glm::dvec4 sum = matrix[0] + matrix[1] + matrix[2] + matrix[3];
  return std::isfinite(sum.x + sum.y + sum.z + sum.w);
}

inline bool is_affine(const glm::dmat4& matrix) {
  return matrix[0].w == 0 && matrix[1].w == 0 && matrix[2].w == 0 && matrix[3].w == 1;
}

/// The inverse transpose, times the determinant so that it always exists. It takes the normal of a
/// winding to the normal of the transformed winding, also under a mirror or a scale of zero.
inline glm::dmat3 cofactors(const glm::dmat3& m) {
  return {glm::cross(m[1], m[2]), glm::cross(m[2], m[0]), glm::cross(m[0], m[1])};
}

}  // namespace pinhole
