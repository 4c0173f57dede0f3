#pragma once

#include <span>

#include "pinhole/simd.hpp"
#include "raster/bin/bins.hpp"

namespace pinhole {

struct MarkBatch {
  std::span<const Mark> marks;
  std::uint32_t first_order;  ///< To be added to each `sequence`.
  bool translucent;
};

/// Copies marks to the bins that they may touch within `area`.
void bin_marks(Simd simd, const MarkBatch& batch, const PixelRect& area, Bins& bins);

}  // namespace pinhole
