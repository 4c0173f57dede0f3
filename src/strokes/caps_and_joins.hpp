#pragma once

#include <vector>

#include "strokes/mark_writer.hpp"

namespace pinhole {

/// The farthest, in pixels, that the polygon of a round cap or join lies from the true circle.
inline constexpr double kArcTolerance = 1.0 / 48;
/// Pieces that meet without sharing corners overlap by this many pixels, which is more than
/// snapping their corners to 1/256 pixel can part them.
inline constexpr double kSeamOverlap = 1.0 / 128;

/// An end of a stroke's rectangle that awaits a cap or a join. It lies at `ink.origin`.
struct LooseEnd {
  Ink ink;
  glm::dvec2 outward;  ///< Unit length.
};

/// The polygon that stands for a circle about the origin.
std::vector<glm::dvec2> circle_corners(double radius);

void add_cap(const Stroke& stroke, const LooseEnd& end, MarkWriter& marks);
/// Fills the wedge between `end` and another end at the same point.
void add_join(const Stroke& stroke, const LooseEnd& end, glm::dvec2 other_outward,
              MarkWriter& marks);

}  // namespace pinhole
