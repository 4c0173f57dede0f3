#include "io/datasets/posed_camera.hpp"

#include <cmath>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "base/fail.hpp"

namespace pinhole {

Camera PosedCamera::camera() const {
  // OpenCV's camera looks along +z, with +y down.
  glm::dmat4 world_from_opencv = world_from_camera;
  world_from_opencv[1] *= -1;
  world_from_opencv[2] *= -1;
  glm::dmat4 opencv_from_world(glm::inverse(glm::dmat3(world_from_opencv)));
  opencv_from_world[3] = {-(glm::dmat3(opencv_from_world) * glm::dvec3(world_from_opencv[3])), 1};
  return {.type = Camera::Type::opencv,
          .view = {matrix(opencv_from_world)},
          .intrinsics = {focal.x, focal.y, center.x - 0.5, center.y - 0.5, orthographic}};
}

PosedCamera PosedCamera::resized(Size other) const {
  const glm::dvec2 factor(1.0 * other.width / size.width, 1.0 * other.height / size.height);
  // Either side may have been rounded to whole pixels.
  if (std::abs(factor.x * size.height - other.height) > 1 &&
      std::abs(factor.y * size.width - other.width) > 1) {
    fail("{}x{} has another shape than the camera's {}x{}", other.width, other.height, size.width,
         size.height);
  }
  PosedCamera result = *this;
  result.size = other;
  result.focal *= factor;
  result.center *= factor;
  return result;
}

// The rows that give clip x, y and w are K · [R | t]. Gram-Schmidt, from the last, takes K out.
// Under a parallel projection w is constant, and the row of z tells which way is ahead.
PosedCamera posed_camera_of(const View& view, Size size) {
  constexpr double kMostSkew = 1e-9;
  const glm::dmat4 rows = glm::transpose(view.clip_from_view * view.view_from_world);
  const bool is_parallel = glm::dvec3(rows[3]) == glm::dvec3(0);
  const double scale = is_parallel ? rows[3].w : glm::length(glm::dvec3(rows[3]));
  const glm::dvec4 origin = glm::inverse(view.view_from_world)[3];
  // The row of a coordinate along `direction` that is 0 at the origin of view space.
  const auto from_origin = [&](const glm::dvec3& direction) {
    return glm::dvec4(direction, -glm::dot(direction, glm::dvec3(origin) / origin.w));
  };
  const glm::dvec4 ahead =
      is_parallel ? from_origin(glm::normalize(glm::dvec3(rows[2]))) : rows[3] / scale;

  glm::dmat4 axes(1);  // The rows of camera_from_world.
  axes[2] = -ahead;
  glm::dvec2 focal;
  glm::dvec2 shift;
  for (int axis = 0; axis < 2; ++axis) {
    const glm::dvec4 row = rows[axis] / scale;
    if (is_parallel) {
      axes[axis] = from_origin(row);
      shift[axis] = row.w - axes[axis].w;
    } else {
      shift[axis] = glm::dot(glm::dvec3(row), glm::dvec3(ahead));
      axes[axis] = row - shift[axis] * ahead;
    }
    focal[axis] = glm::length(glm::dvec3(axes[axis]));
    axes[axis] /= focal[axis];
  }
  for (int axis = 0; axis < 3; ++axis) {
    const double skew = glm::dot(glm::dvec3(axes[axis]), glm::dvec3(axes[(axis + 1) % 3]));
    if (!(std::abs(skew) <= kMostSkew) || !std::isfinite(axes[axis].w)) {
      fail("the camera's projection is skewed or flat, which this format cannot hold");
    }
  }

  const glm::dvec2 half = glm::dvec2(size.width, size.height) / 2.0;
  PosedCamera camera{size, focal * half, half + shift * glm::dvec2(half.x, -half.y)};
  camera.orthographic = is_parallel;
  const glm::dmat3 world_from_axes(axes);
  camera.world_from_camera = glm::dmat4(world_from_axes);
  camera.world_from_camera[3] = {-(world_from_axes * glm::dvec3(axes[0].w, axes[1].w, axes[2].w)),
                                 1};
  return camera;
}

}  // namespace pinhole
