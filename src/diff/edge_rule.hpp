#pragma once

#include "diff/pixel_grid.hpp"

namespace pinhole {

/// Whether `pixel` could be what `other` has at (x, y) after a shift of less than a pixel, or other
/// anti-aliasing: each channel lies in the range of the 3×3 block there, widened each way by that
/// range and one level. The widening admits a thin line that is spread over two pixels in `other`.
template <class Pixel>
bool fits_surroundings(Pixel pixel, const PixelGrid<Pixel>& other, int x, int y) {
  const auto channels = [](Pixel of) {
    return of.a == 0 ? std::array<int, 4>{} : std::array<int, 4>{of.r, of.g, of.b, of.a};
  };
  std::array<int, 4> low = channels(other.at(x, y));
  std::array<int, 4> high = low;
  other.for_block(x, y, [&](int i, int j) {
    const std::array<int, 4> near = channels(other.at(i, j));
    for (int c = 0; c < 4; ++c) {
      low[c] = std::min(low[c], near[c]);
      high[c] = std::max(high[c], near[c]);
    }
  });
  const std::array<int, 4> value = channels(pixel);
  // A fully transparent pixel has no colour to fit.
  for (int c = pixel.a == 0 ? 3 : 0; c < 4; ++c) {
    const int margin = high[c] - low[c] + PixelGrid<Pixel>::kLevel;
    if (value[c] < low[c] - margin || value[c] > high[c] + margin) return false;
  }
  return true;
}

}  // namespace pinhole
