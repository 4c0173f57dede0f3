#pragma once

#include <span>

#include "canvas/piece_bin.hpp"
#include "pinhole/simd.hpp"

namespace pinhole {

/// A row of tiles, with the pieces of each in the order of their layers.
struct Band {
  int index;
  std::span<const std::size_t> starts;  ///< Of each tile in `pieces`, and then their end.
  std::span<const Piece*> pieces;
  Rgba8 background;
};

/// Sets every pixel of the band. Returns whether anything was inked.
bool paint_tiles(const Band& band, Simd simd, Image& image);

}  // namespace pinhole
