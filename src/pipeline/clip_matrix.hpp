#pragma once

#include <array>
#include <glm/mat4x4.hpp>

#include "pipeline/draw_list.hpp"

namespace pinhole {

/// A point in clip space. `depth` is w − z: reversed, so that floats keep their precision at any
/// ratio of far to near. It runs from 0 on the far plane to w on the near one; larger is nearer.
template <class T>
struct ClipPoint {
  T x, y, depth, w;
};

/// The rows that give a ClipPoint from a position (x, y, z, 1).
template <class T>
using ClipRows = ClipPoint<std::array<T, 4>>;

inline glm::dvec4 as_vector(const std::array<float, 4>& row) {
  return {row[0], row[1], row[2], row[3]};
}

/// Projection · view, with its z row replaced by the reversed depth.
glm::dmat4 reversed_clip_from_world(const View& view);

/// Composes in double precision and rounds once. Throws Error if that overflows.
ClipRows<float> clip_rows(const glm::dmat4& reversed_clip_from_world, const Draw& draw);

}  // namespace pinhole
