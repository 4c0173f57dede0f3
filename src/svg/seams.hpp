#pragma once

#include <span>
#include <vector>

#include "svg/polygons.hpp"

namespace pinhole::svg {

/// What one path paints.
struct Fill {
  Rgba8 color;
  std::vector<Polygon> polygons;
};

/// Readers smooth each path's edge by itself, so the background shows where two meet. This extends
/// each opaque fill a pixel under those that border it and are painted later. The shapes that are
/// seen stay as they were.
void tuck_under_neighbours(std::span<Fill> fills);

}  // namespace pinhole::svg
