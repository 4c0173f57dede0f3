#include "scene/camera/projections.hpp"

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "base/portable_math.hpp"
#include "scene/values/compiled_transform.hpp"

namespace pinhole {

std::optional<glm::dvec3> square_to(const glm::dvec3& axis, const glm::dvec3& vector) {
  constexpr double kParallel = 1e-6;  // The sine below which two directions count as one.
  const glm::dvec3 rest = vector - axis * glm::dot(axis, vector);
  if (!(glm::length(rest) > kParallel * glm::length(vector))) return std::nullopt;
  return rest / glm::length(rest);
}

glm::dvec3 front_for(const glm::dvec3& up) {
  return square_to(up, {0, 0, 1}).value_or(glm::dvec3(0, up.z > 0 ? -1 : 1, 0));
}

glm::dmat3 look_along(const glm::dvec3& back, const glm::dvec3& world_up) {
  const glm::dvec3 level_right = glm::cross(world_up, front_for(world_up));
  const glm::dvec3 up = square_to(back, world_up).value_or(glm::cross(back, level_right));
  return {glm::cross(up, back), up, back};
}

glm::dmat4 view_from(const glm::dvec3& eye, const glm::dmat3& axes) {
  glm::dmat4 matrix(glm::transpose(axes));
  append_translation(matrix, -eye);
  return matrix;
}

double slope_of(double fov_degrees) {
  const portable::SinCos half = portable::sincos_degrees(fov_degrees / 2);
  return half.sin / half.cos;
}

glm::dmat4 perspective(glm::dvec2 magnification, double near, double far) {
  glm::dmat4 matrix(0);
  matrix[0].x = magnification.x;
  matrix[1].y = magnification.y;
  matrix[2].z = far / (near - far);
  matrix[3].z = near * matrix[2].z;
  matrix[2].w = -1;
  // Any multiple projects alike. For a minute scene, take one that keeps w within a float's range.
  constexpr double kMinute = 1e-15;
  return far < kMinute ? matrix / far : matrix;
}

glm::dmat4 orthographic(glm::dvec2 magnification, double near, double far) {
  glm::dmat4 matrix(1);
  matrix[0].x = magnification.x;
  matrix[1].y = magnification.y;
  matrix[2].z = 1 / (near - far);
  matrix[3].z = near / (near - far);
  return matrix;
}

glm::dmat4 pixel_projection(Size size) {
  glm::dmat4 matrix(1);
  matrix[0].x = 2.0 / size.width;
  matrix[1].y = -2.0 / size.height;
  matrix[3] = {-1, 1, 0, 1};
  return matrix;
}

}  // namespace pinhole
