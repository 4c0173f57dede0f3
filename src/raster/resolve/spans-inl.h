// A span is a vector of neighbouring pixels, `Width` to a row.

#if defined(PINHOLE_RASTER_RESOLVE_SPANS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_RASTER_RESOLVE_SPANS_INL_H
#undef PINHOLE_RASTER_RESOLVE_SPANS_INL_H
#else
#define PINHOLE_RASTER_RESOLVE_SPANS_INL_H
#endif

#include <algorithm>
#include <cstring>

#include "raster/shade/pixel_batch-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

template <int Width>
HWY_INLINE void set_span_shape(Pixels& pixels) {
  const Ints lane = hn::Iota(kInts, 0);
  pixels.center_x = to_floats(lane & ints(Width - 1)) + floats(0.5F);
  pixels.center_y =
      to_floats(hn::ShiftRight<std::countr_zero(unsigned{Width})>(lane)) + floats(0.5F);
}

/// The tile's part of an image of 32-bit pixels.
class SpanWriter {
 public:
  template <class Pixel>
  HWY_INLINE SpanWriter(Pixel* image, int image_width, const PixelRect& rect)
      : pixels_(reinterpret_cast<Rgba8*>(image) + std::ptrdiff_t{rect.top} * image_width +
                rect.left),
        stride_(image_width),
        width_(rect.width()),
        height_(rect.height()) {
    static_assert(sizeof(Pixel) == sizeof(Rgba8));
  }

  /// Leaves out whatever lies beyond the tile.
  template <int Width>
  HWY_INLINE void write(int x, int y, Ints colors) const {
    constexpr int kHeight = kLanes / Width;
    Lanes<std::int32_t> span;
    span.set(colors);
    if (HWY_LIKELY(x + Width <= width_ && y + kHeight <= height_)) {
      for (int row = 0; row < kHeight; ++row) {
        std::memcpy(pixels_ + (y + row) * stride_ + x, &span.values[row * Width],
                    Width * sizeof(Rgba8));
      }
    } else if (x < width_) {
      for (int row = 0; row < std::min(height_ - y, kHeight); ++row) {
        std::memcpy(pixels_ + (y + row) * stride_ + x, &span.values[row * Width],
                    std::min(width_ - x, Width) * sizeof(Rgba8));
      }
    }
  }
  template <int Width>
  HWY_INLINE void write(SpanOrigin place, Ints colors) const {
    write<Width>(static_cast<int>(place.x), static_cast<int>(place.y), colors);
  }

  /// Up to but not including `right` and `bottom`.
  template <int Width>
  HWY_INLINE void fill(int left, int top, int right, int bottom, Ints colors) const {
    for (int y = top; y < bottom; y += kLanes / Width) {
      for (int x = left; x < right; x += Width) write<Width>(x, y, colors);
    }
  }

 private:
  Rgba8* pixels_;
  std::ptrdiff_t stride_;
  int width_;
  int height_;
};

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
