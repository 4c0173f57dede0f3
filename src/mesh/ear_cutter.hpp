#pragma once

#include "mesh/polygon.hpp"

namespace pinhole {

/// Appends triangles that cover a counter-clockwise outline, which need not be convex.
void cut_ears(std::span<const glm::dvec2> outline, std::vector<PolygonPiece>& pieces);

}  // namespace pinhole
