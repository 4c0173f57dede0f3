#pragma once

#include <span>

#include "pinhole/simd.hpp"
#include "raster/bin/bins.hpp"

namespace pinhole {

/// Copies marks to the bins that they may touch, adding `first_order` to each `sequence`.
void bin_marks(Simd simd, std::span<const Mark> marks, std::uint32_t first_order, bool translucent,
               Bins& bins);

}  // namespace pinhole
