#include "pipeline/clip_matrix.hpp"

#include <cmath>

#include "base/fail.hpp"

namespace pinhole {

glm::dmat4 reversed_clip_from_world(const View& view) {
  glm::dmat4 reversed_from_view = view.clip_from_view;
  for (int column = 0; column < 4; ++column) {
    reversed_from_view[column].z = view.clip_from_view[column].w - view.clip_from_view[column].z;
  }
  return reversed_from_view * view.view_from_world;
}

ClipRows<float> clip_rows(const glm::dmat4& reversed_clip_from_world, const Draw& draw) {
  const glm::dmat4 matrix = reversed_clip_from_world * draw.world_from_mesh;
  const Box& bounds = draw.mesh->bounds();
  const glm::dvec3 reach = bounds.empty() ? glm::dvec3(0) : glm::max(-bounds.min, bounds.max);
  const glm::dvec4 weight(glm::max(reach, glm::dvec3(1)), 1);

  // Below this no product or sum of the transform overflows, so the kernels never meet a NaN.
  constexpr double kLargest = 1e37;
  const auto row = [&](int index) {
    std::array<float, 4> rounded{};
    for (int column = 0; column < 4; ++column) {
      if (!(std::abs(matrix[column][index]) * weight[column] < kLargest)) {
        fail("object '{}' has coordinates beyond {:g} once transformed", draw.name, kLargest);
      }
      rounded[column] = static_cast<float>(matrix[column][index]);
    }
    return rounded;
  };
  return {row(0), row(1), row(2), row(3)};
}

}  // namespace pinhole
