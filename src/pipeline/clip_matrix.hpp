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

inline std::array<float, 4> matrix_row(const glm::mat4& matrix, int row) {
  return {matrix[0][row], matrix[1][row], matrix[2][row], matrix[3][row]};
}

/// The point that lies `share` of the way from one to the other.
inline ClipPoint<double> point_between(const ClipPoint<double>& from, const ClipPoint<double>& to,
                                       double share) {
  const auto mix = [share](double start, double stop) { return start + (stop - start) * share; };
  return {mix(from.x, to.x), mix(from.y, to.y), mix(from.depth, to.depth), mix(from.w, to.w)};
}

/// Whether all that lies within `bounds` has the very same depth, as in a 2D scene.
inline bool has_one_depth(const ClipRows<float>& rows, const Box& bounds) {
  const glm::dvec3 change = glm::abs(as_vector(rows.depth)) + glm::abs(as_vector(rows.w));
  return glm::dot(change, bounds.extent()) == 0;
}

/// Projection · view, with its z row replaced by the reversed depth.
glm::dmat4 reversed_clip_from_world(const View& view);

/// Composes in double precision and rounds once. Throws Error if that overflows.
ClipRows<float> clip_rows(const glm::dmat4& reversed_clip_from_world, const Draw& draw);

}  // namespace pinhole
