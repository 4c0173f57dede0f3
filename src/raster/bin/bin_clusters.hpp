#pragma once

#include "pinhole/simd.hpp"
#include "raster/bin/bins.hpp"
#include "raster/frame.hpp"

namespace pinhole {

/// Some of one draw's clusters; `first` is a multiple of sixteen.
struct ClusterRange {
  std::uint32_t draw;
  Run::Kind kind;
  std::uint32_t first;
  std::uint32_t end;
};

/// Drops the clusters that are out of view and sorts the others into bins. A cluster of triangles
/// that is large on the screen or needs clipping goes in triangle by triangle.
void bin_clusters(Simd simd, const Frame& frame, const ClusterRange& range, Bins& bins);

}  // namespace pinhole
