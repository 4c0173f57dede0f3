#pragma once

#include <vector>

#include "pinhole/passes.hpp"
#include "pinhole/simd.hpp"
#include "raster/frame.hpp"
#include "raster/targets/render_target.hpp"

namespace pinhole {

/// Depth, normals and ids: those of `passes` that are not empty. The frame is drawn for
/// Purpose::passes or, if depth is all that is wanted of its faces, for Purpose::depth.
class PassTarget : public RenderTarget {
 public:
  PassTarget(Simd simd, const Frame& drawn, Passes& wanted);

  bool take_empty(const PixelRect& rect) const override;
  void take(Tile& tile) const override;

  const Frame& frame;
  Passes& passes;
  /// Over (x, y, depth, 1), the one divided by the other is the distance along the camera's axis.
  std::array<std::array<float, 4>, 2> distance_rows;
  glm::mat3 world_from_light;  ///< For normals.

 private:
  Simd simd_;
};

/// A primitive at one sample of a drawn tile.
struct SampleEntry {
  float depth;  ///< Reversed.
  RecordId record;
};

/// The translucent ones from front to back, then the opaque one unless that is the background.
/// x and y count from the tile's corner.
std::vector<SampleEntry> entries_at(Simd simd, Tile& tile, int x, int y, int sample);

}  // namespace pinhole
