#pragma once

#include <span>

#include "pipeline/draw_list.hpp"

// How far the vertices of draws extend.
namespace pinhole {

/// The greatest dot(direction, vertex) in the world, or −infinity without vertices. It is exact,
/// unless very many draws contend for it; then it is that of their boxes, and so never too small.
double reach(std::span<const Draw> draws, const glm::dvec3& direction);

/// The box from `reach` along each axis. Throws Error if it is not finite.
Box world_bounds(std::span<const Draw> draws);

/// Distances in front of the eye, from the boxes of the draws.
struct DepthRange {
  double nearest = std::numeric_limits<double>::infinity();
  double farthest = -std::numeric_limits<double>::infinity();
  /// Above 0: a box that reaches behind the eye counts from a tiny share of its far side.
  double nearest_ahead = std::numeric_limits<double>::infinity();
};

DepthRange depth_range(std::span<const Draw> draws, const glm::dmat4& view_from_world);

}  // namespace pinhole
