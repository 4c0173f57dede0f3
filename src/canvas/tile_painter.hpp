#pragma once

#include <atomic>
#include <deque>

#include "canvas/piece_bin.hpp"
#include "pinhole/simd.hpp"

namespace pinhole {

/// What the threads that paint an image share.
struct Painting {
  const std::deque<PieceBin>& bins;  ///< In the order of their layers.
  Rgba8 background;
  Image& image;
  std::atomic<int> next_band = 0;
  std::atomic<bool> inked = false;
};

/// Takes bands and sets all their pixels, until none is left.
void paint_tiles(Painting& painting, Simd simd);

}  // namespace pinhole
