// The colours of a tile while it is painted.

#if defined(PINHOLE_CANVAS_TILE_COLORS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_CANVAS_TILE_COLORS_INL_H
#undef PINHOLE_CANVAS_TILE_COLORS_INL_H
#else
#define PINHOLE_CANVAS_TILE_COLORS_INL_H
#endif

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "canvas/coverage-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

/// A pixel takes four lanes: red, green, blue and alpha from 0 to 255, premultiplied.
constexpr int kPixelsAtOnce = kLanes / 4;

// In the tables for shuffling bytes here, a byte of all ones stands for a zero.

/// In every pixel of a vector.
HWY_INLINE Floats opaque_paint(Rgba8 color) {
  alignas(16) static constexpr std::int32_t kChannels[4] = {~0xFF | 0, ~0xFF | 1, ~0xFF | 2,
                                                            ~0xFF | 3};
  const Ints opaque = ints(std::bit_cast<std::int32_t>(Rgba8{color.r, color.g, color.b, 255}));
  return to_floats(TableLookupBytesOr0(opaque, LoadDup128(kInts, kChannels)));
}

/// The counts of a group's pixels from `first` on, each in all the lanes of its pixel. Every lane
/// of `counts` has the whole sum.
HWY_INLINE Floats spread(Counts counts, int first) {
  static constexpr auto kBytesOfPixel = [] {
    std::array<std::int32_t, 4 * kGroup> bytes{};
    for (int lane = 0; lane < 4 * kGroup; ++lane) {
      bytes[lane] = ~0xFFFF | (0x100 + lane / 4 * 0x202);
    }
    return bytes;
  }();
  return to_floats(TableLookupBytesOr0(BitCast(kInts, counts), load(&kBytesOfPixel[4 * first])));
}

class TileColors {
 public:
  HWY_INLINE explicit TileColors(Rgba8 background)
      : background_(opaque_paint(background) * floats(static_cast<float>(background.a) / 255)),
        is_opaque_(background.a == 255) {
    for (int pixel = 0; pixel < kTilePixels + kGroup; pixel += kPixelsAtOnce) {
      store(background_, at(pixel));
    }
  }

  HWY_INLINE float* at(std::size_t pixel) { return &colors_[4 * pixel]; }

  /// Paints the group that starts at `pixel`.
  HWY_INLINE void blend(std::size_t pixel, Counts counts, Floats paint, Floats opacity_per_sample) {
    for (int k = 0; k < kGroup; k += kPixelsAtOnce) {
      const Floats under = load(at(pixel + k));
      store(under + (paint - under) * (spread(counts, k) * opacity_per_sample), at(pixel + k));
    }
  }

  /// Writes kTileStride pixels, and puts the background back. It rounds to nearest.
  HWY_INLINE void take_row(int row, Rgba8* pixels) {
    // Bytes move only within 128 bits, so four vectors first give a pixel each to every such block.
    alignas(16) static constexpr std::int32_t kToWord[4][4] = {{kLowBytes, -1, -1, -1},
                                                               {-1, kLowBytes, -1, -1},
                                                               {-1, -1, kLowBytes, -1},
                                                               {-1, -1, -1, kLowBytes}};
    static constexpr auto kPlaces = [] {
      std::array<std::int32_t, kLanes> places{};
      for (int k = 0; k < kLanes; ++k) places[k] = k % kPixelsAtOnce * 4 + k / kPixelsAtOnce;
      return places;
    }();
    const Floats background = background_;
    if (!is_opaque_) straighten(row);
    for (int x = 0; x < kTileStride; x += kLanes) {
      Ints words = ints(0);
      for (int k = 0; k < 4; ++k) {
        float* const colors = at(row * kTileStride + x + k * kPixelsAtOnce);
        const Floats paint = load(colors);
        store(background, colors);
        words = words | TableLookupBytesOr0(bits_of(paint + floats(kRoundingShift)),
                                            LoadDup128(kInts, kToWord[k]));
      }
      words = TableLookupLanes(words, IndicesFromVec(kInts, load(kPlaces.data())));
      StoreU(BitCast(kLineBytes, words), kLineBytes, &pixels[x].r);
    }
  }

 private:
  /// Divides by alpha, as images hold straight alpha.
  HWY_INLINE void straighten(int row) {
    const Mask is_alpha = (counting_from(0) & ints(3)) == ints(3);
    for (int pixel = row * kTileStride; pixel < (row + 1) * kTileStride; pixel += kPixelsAtOnce) {
      const Floats paint = load(at(pixel));
      const Floats alpha = hn::Broadcast<3>(paint);
      const Floats straight = select(is_alpha, paint, paint * floats(255) / alpha);
      store(hn::IfThenZeroElse(alpha <= floats(0.5F), straight), at(pixel));
    }
  }

  /// The shuffle that takes the first byte of each of four lanes.
  static constexpr std::int32_t kLowBytes = 0x0C080400;

  alignas(64) std::array<float, 4 * (kTilePixels + kGroup)> colors_;
  Floats background_;
  bool is_opaque_;
};

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
