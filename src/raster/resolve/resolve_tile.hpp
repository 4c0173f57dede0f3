#pragma once

#include "pinhole/image.hpp"
#include "pinhole/simd.hpp"
#include "raster/frame.hpp"
#include "raster/tile.hpp"

namespace pinhole {

/// Shades what a drawn tile shows, and writes its pixels to the image.
void resolve_tile(Simd simd, const Frame& frame, Tile& tile, Image& image);

/// Gives one colour to pixels that nothing is near.
void clear_rect(Simd simd, const PixelRect& rect, Rgba8 color, Image& image);

}  // namespace pinhole
