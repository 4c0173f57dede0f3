#pragma once

#include "raster/tile.hpp"

namespace pinhole {

/// What drawn tiles are turned into. Several threads call it at once, for different pixels.
class RenderTarget {
 public:
  virtual ~RenderTarget() = default;

  /// For pixels that nothing is near. Returns false to have them drawn and taken all the same.
  virtual bool take_empty(const PixelRect& rect) const = 0;
  virtual void take(Tile& tile) const = 0;
  /// Whether it may take a tile more than once; see Tile::undrawn_depth.
  virtual bool takes_early() const { return true; }
};

/// Sets a rectangle of an image of any kind of pixel.
template <class Pixel>
void fill_rect(Pixel* pixels, int width, const PixelRect& rect, const Pixel& value) {
  for (std::ptrdiff_t y = rect.top; y <= rect.bottom; ++y) {
    std::fill_n(pixels + y * width + rect.left, rect.width(), value);
  }
}

}  // namespace pinhole
