// A span is a vector of neighbouring pixels, `Width` to a row.

#if defined(PINHOLE_RASTER_RESOLVE_SPANS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_RASTER_RESOLVE_SPANS_INL_H
#undef PINHOLE_RASTER_RESOLVE_SPANS_INL_H
#else
#define PINHOLE_RASTER_RESOLVE_SPANS_INL_H
#endif

#include <algorithm>
#include <bit>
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

/// The same, for places that count from the tile's pixel (left, top).
template <int Width>
HWY_INLINE void move_spans(Pixels& pixels, int left, int top) {
  set_span_shape<Width>(pixels);
  pixels.center_x = pixels.center_x + to_floats(ints(left));
  pixels.center_y = pixels.center_y + to_floats(ints(top));
}

/// Fills a batch with the spans of blocks that lie side by side, each block row by row.
template <int Width, int BlockWidth, int BlockHeight>
HWY_INLINE void place_spans(Pixels& pixels) {
  static constexpr PixelBatch<SpanOrigin> kPlaces = [] {
    PixelBatch<SpanOrigin> places{};
    for (int span = 0, left = 0; span < kBatchSize; left += BlockWidth) {
      for (int y = 0; y < BlockHeight; y += kLanes / Width) {
        for (int x = left; x < left + BlockWidth; x += Width) {
          places[span++] = {static_cast<float>(x), static_cast<float>(y)};
        }
      }
    }
    return places;
  }();
  pixels.places = kPlaces;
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

  /// A rectangle of spans that lie in `colors` row by row.
  template <int Width, int RectWidth, int RectHeight>
  HWY_INLINE void write_rect(int left, int top, const Ints* colors) const {
    const bool is_inside = left + RectWidth <= width_ && top + RectHeight <= height_;
    if (HWY_UNLIKELY(!is_inside)) {
      for (int span = 0; span < RectWidth * RectHeight / kLanes; ++span) {
        write<Width>(left + span * Width % RectWidth,
                     top + span * Width / RectWidth * (kLanes / Width), colors[span]);
      }
      return;
    }
    Rgba8* row = pixels_ + top * stride_ + left;
    for (int y = 0; y < RectHeight; y += kLanes / Width, row += kLanes / Width * stride_) {
      for (int x = 0; x < RectWidth; x += Width, ++colors) {
        write_rows<Width>(kInts, *colors, row + x);
      }
    }
  }

  /// Gives one colour to a rectangle, as far as it lies in the tile.
  HWY_INLINE void fill(int left, int top, int width, int height, Ints colors) const {
    constexpr int kLinePixels = 16;
    constexpr int kRowsAhead = 4;
    const int right = std::min(left + width, width_);
    for (int y = top; y < std::min(top + height, height_); ++y) {
      Rgba8* const row = pixels_ + y * stride_;
      const Rgba8* const ahead = pixels_ + std::min(y + kRowsAhead, height_ - 1) * stride_;
      int x = left;
      for (; x + kLinePixels <= right; x += kLinePixels) {
        __builtin_prefetch(ahead + x);
        for (int part = 0; part < kLinePixels; part += kLanes) {
          write_rows<kLanes>(kInts, colors, row + x + part);
        }
      }
      for (; x < right; ++x) row[x] = std::bit_cast<Rgba8>(hn::GetLane(colors));
    }
  }

  /// Asks for the cache lines of some rows at one x, which are about to be written.
  HWY_INLINE void prefetch(int x, int top, int rows) const {
    if (top + rows > height_) return;
    for (int y = 0; y < rows; ++y) __builtin_prefetch(pixels_ + (top + y) * stride_ + x);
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
