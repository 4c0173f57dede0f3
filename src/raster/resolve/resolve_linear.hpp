#pragma once

#include "pinhole/simd.hpp"
#include "raster/resolve/backdrop.hpp"
#include "raster/tile.hpp"

namespace pinhole {

/// Either the image, or the two halves of BehindGlass.
struct LinearOutput {
  Image* image = nullptr;
  FloatImage* physical = nullptr;
  FloatImage* plain = nullptr;
};

/// As `resolve_tile`, for a frame that is linear. A pixel in which only `unlit`, `flat` and
/// `smooth` things show gets the colour that it would have in any other frame.
void resolve_linear(Simd simd, const Frame& frame, const FrameBackdrop& backdrop, Tile& tile,
                    const LinearOutput& output);

}  // namespace pinhole
