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
    if (HWY_LIKELY(x + Width <= width_ && y + kLanes / Width <= height_)) {
      write_rows<Width>(kInts, colors, pixels_ + y * stride_ + x);
    } else {
      write_part(*this, Width, x, y, colors);
    }
  }
  template <int Width>
  HWY_INLINE void write(SpanOrigin place, Ints colors) const {
    write<Width>(static_cast<int>(place.x), static_cast<int>(place.y), colors);
  }

  /// A rectangle of spans that lie in `colors` row by row, `step` vectors apart: 0 repeats one.
  template <int Width>
  HWY_INLINE void write_rect(int left, int top, int width, int height, const Ints* colors,
                             int step) const {
    const bool is_inside = left + width <= width_ && top + height <= height_;
    for (int y = top; y < top + height; y += kLanes / Width) {
      Rgba8* const row = pixels_ + y * stride_;
      if (HWY_LIKELY(is_inside)) {
        for (int x = left; x < left + width; x += Width, colors += step) {
          write_rows<Width>(kInts, *colors, row + x);
        }
      } else {
        for (int x = left; x < left + width; x += Width, colors += step)
          write<Width>(x, y, *colors);
      }
    }
  }

  /// Asks for the cache lines of some rows at one x, which are about to be written.
  HWY_INLINE void prefetch(int x, int top, int rows) const {
    for (int y = top; y < std::min(top + rows, height_); ++y) {
      __builtin_prefetch(pixels_ + y * stride_ + x);
    }
  }

 private:
  template <int Width, class Tag>
  HWY_INLINE void write_rows(Tag /*tag*/, hn::Vec<Tag> colors, Rgba8* to) const {
    if constexpr (hn::MaxLanes(Tag()) == Width) {
      const hn::Repartition<std::uint8_t, Tag> bytes;
      hn::StoreU(hn::BitCast(bytes, colors), bytes, reinterpret_cast<std::uint8_t*>(to));
    } else {
      const hn::Half<Tag> half;
      write_rows<Width>(half, hn::LowerHalf(half, colors), to);
      write_rows<Width>(half, hn::UpperHalf(half, colors),
                        to + static_cast<int>(hn::MaxLanes(half)) / Width * stride_);
    }
  }

  static HWY_NOINLINE void write_part(const SpanWriter writer, int width, int x, int y,
                                      Ints colors) {
    Lanes<std::int32_t> span;
    span.set(colors);
    for (int row = 0; row < std::min(writer.height_ - y, kLanes / width) && x < writer.width_;
         ++row) {
      std::memcpy(writer.pixels_ + (y + row) * writer.stride_ + x, &span.values[row * width],
                  std::min(writer.width_ - x, width) * sizeof(Rgba8));
    }
  }

  Rgba8* pixels_;
  std::ptrdiff_t stride_;
  int width_;
  int height_;
};

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
