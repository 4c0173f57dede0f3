#pragma once

#include <span>

#include "pinhole/simd.hpp"
#include "raster/bin/bins.hpp"
#include "raster/frame.hpp"
#include "raster/targets/render_target.hpp"
#include "raster/tile.hpp"

namespace pinhole {

/// What may appear in a tile.
struct TileContents {
  /// The opaque ones first, and each kind from near to far, so that little is drawn in vain.
  std::span<const Run> runs;
  std::span<const std::span<const Mark>> opaque_marks;
  std::span<const Mark> translucent_marks;  ///< The latest in the scene first.
  const RenderTarget& target;               ///< It may be shown the tile before that is complete.
};

/// Finds what is visible at each sample of `tile.rect`. Gives up and returns false once the records
/// and layers take more than `max_bytes`.
bool draw_tile(Simd simd, const Frame& frame, const TileContents& contents, std::size_t max_bytes,
               Tile& tile);

}  // namespace pinhole
