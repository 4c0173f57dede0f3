#include "scene/camera/projections.hpp"

namespace pinhole {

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
