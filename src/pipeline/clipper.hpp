#pragma once

#include <array>
#include <vector>

#include "pipeline/clip_matrix.hpp"

namespace pinhole {

/// As on a GPU, triangles are cut not at the image's border but at a guard band this many pixels
/// outside it. That keeps snapped coordinates within 23 bits, and the rest is left to coverage.
inline constexpr float kGuardBand = 4096;

/// The least w that is drawn, so that the divide is always finite.
inline constexpr float kLeastW = 1e-30F;

/// What is drawn: |x| ≤ x_limit · w, |y| ≤ y_limit · w, and 0 ≤ depth ≤ w.
struct ClipVolume {
  ClipVolume(Size size, bool has_near_and_far);

  float x_limit;
  float y_limit;
  bool clips_depth;
};

/// A part of a triangle that is inside the volume.
struct ClippedTriangle {
  std::array<ClipPoint<float>, 3> corners;
  /// For each corner, its share of each corner of the whole triangle.
  std::array<std::array<float, 3>, 3> weights;
};

/// Replaces `parts` with a fan over what is left of the triangle, wound the same way.
void clip_triangle(const std::array<ClipPoint<float>, 3>& corners, const ClipVolume& volume,
                   std::vector<ClippedTriangle>& parts);

}  // namespace pinhole
