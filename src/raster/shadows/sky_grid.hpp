#pragma once

#include "pipeline/draw_list.hpp"
#include "raster/lights.hpp"
#include "raster/tiler.hpp"

namespace pinhole {

/// Finds a SkyGrid's points, by drawing the depth and the normals of a small picture.
class SkyGridMaker {
 public:
  /// `side` is the number of points along the picture's longer side. They are not yet measured.
  void place_points(const DrawList& list, int side, Tiler& tiler, SkyGrid& grid);

 private:
  DrawList list_;
  Passes passes_;
};

}  // namespace pinhole
