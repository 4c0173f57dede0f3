#pragma once

#include <span>
#include <vector>

#include "pipeline/draw_list.hpp"

// How far the vertices of draws extend.
namespace pinhole {

/// Keeps a box round each run of draws, so that a question looks at few of them.
class Extents {
 public:
  /// The draws must outlive it. Throws Error if one is not finite.
  explicit Extents(std::span<const Draw> draws);

  /// The greatest dot(direction, vertex) in the world, or −infinity without vertices. It is exact,
  /// unless very many draws contend for it; then it is that of their boxes, and so never too small.
  double reach(const glm::dvec3& direction) const;
  /// Whether that is above `limit`, which is often quicker to tell.
  bool reaches_past(const glm::dvec3& direction, double limit) const;
  /// The box from `reach` along each axis.
  Box bounds() const;

 private:
  std::span<const Draw> draws_;
  std::vector<Box> runs_;
};

inline Box world_bounds(std::span<const Draw> draws) {
  return Extents(draws).bounds();
}

/// Distances in front of the eye, from the boxes of the draws and the places of the labels.
struct DepthSpan {
  double nearest = std::numeric_limits<double>::infinity();
  double farthest = -std::numeric_limits<double>::infinity();
  /// Above 0: a box that reaches behind the eye counts from a tiny share of its far side.
  double nearest_ahead = std::numeric_limits<double>::infinity();
};

DepthSpan depth_span(const DrawList& list, const glm::dmat4& view_from_world);

}  // namespace pinhole
