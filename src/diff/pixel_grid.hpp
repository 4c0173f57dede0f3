#pragma once

#include <algorithm>
#include <array>
#include <limits>
#include <span>

#include "pinhole/image.hpp"

namespace pinhole {

/// A view of an image's Rgba8 or Rgba16 pixels.
template <class Pixel>
struct PixelGrid {
  static constexpr int kFull = std::numeric_limits<decltype(Pixel::r)>::max();
  static constexpr int kLevel = kFull / 255;  ///< One level of 255.

  std::span<const Pixel> pixels;
  Size size;

  std::size_t index(int x, int y) const { return static_cast<std::size_t>(y) * size.width + x; }
  const Pixel& at(int x, int y) const { return pixels[index(x, y)]; }

  /// Visits the 3×3 block about a pixel, as far as it is in the image, column by column.
  template <class Visit>
  void for_block(int x, int y, Visit visit) const {
    for (int i = std::max(x - 1, 0); i <= std::min(x + 1, size.width - 1); ++i) {
      for (int j = std::max(y - 1, 0); j <= std::min(y + 1, size.height - 1); ++j) visit(i, j);
    }
  }
};

inline PixelGrid<Rgba8> grid_of(const Image& image) {
  return {image.pixels(), image.size()};
}

}  // namespace pinhole
