// The area of each pixel of a tile that a union of convex pieces covers.
//
// Adding up the pieces' areas would count their overlaps twice, so a pixel holds a bit for each of
// 512 samples instead, and a union is an OR. The samples lie on 64 scanlines, 8 to a line: a line
// is a byte, and a pixel is one cache line. Each line is shifted by its own fraction of a column,
// so that an upright edge meets 512 different x.

#if defined(PINHOLE_CANVAS_COVERAGE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_CANVAS_COVERAGE_INL_H
#undef PINHOLE_CANVAS_COVERAGE_INL_H
#else
#define PINHOLE_CANVAS_COVERAGE_INL_H
#endif

#include <algorithm>
#include <cmath>
#include <cstring>

#include "canvas/piece_bin.hpp"
#include "simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

inline constexpr int kLines = 64;
inline constexpr int kColumns = 8;
inline constexpr int kSamples = kLines * kColumns;
/// A pixel of a tile is numbered row · kTileStride + x.
inline constexpr int kTileStride = 32;
inline constexpr int kTilePixels = kTileStride * kTileHeight;

/// The shift of line 4 · i + k is at [k][i], wrapping round. Steps of 23/64 make the samples a
/// nearly hexagonal lattice.
inline constexpr auto kLineShifts = [] {
  std::array<std::array<float, 2 * kLines / 4>, 4> shifts{};
  for (int line = 0; line < 2 * kLines; ++line) {
    shifts[line % 4][line / 4] = (static_cast<float>(line * 23 % kLines) + 0.5F) / kLines;
  }
  return shifts;
}();

class TileCoverage {
 public:
  /// Adds a piece to the union, for a tile whose top left pixel is (left, top). Returns the pixels
  /// that it may have changed, with room for three more behind them.
  HWY_INLINE std::span<std::uint16_t> add(const Piece& piece, int left, int top) {
    const Outline outline = outline_in_tile(piece, left, top);
    const std::span pixels = list_pixels(outline);
    if (pixels.empty()) return pixels;
    const int first_row = pixels.front() / kTileStride;
    const int end_row = pixels.back() / kTileStride + 1;
    cross_lines(outline, first_row * kLines, end_row * kLines);
    for (const std::size_t pixel : pixels) fill_between_crossings(pixel);
    return pixels;
  }

  /// The covered samples of four pixels. Sharing one sum across the lanes makes that cheaper.
  HWY_INLINE hn::Vec128<std::int32_t> count_samples(const std::uint16_t* pixels) const {
    const Bytes d;
    const hn::Repartition<std::uint64_t, Bytes> longs;
    auto packed = Zero(longs);
    HWY_UNROLL(4)
    for (int k = 3; k >= 0; --k) {
      auto counts = Zero(d);
      HWY_UNROLL(4)
      for (std::size_t at = 0; at < kLines; at += hn::Lanes(d)) {
        counts = counts + PopulationCount(Load(d, samples_[pixels[k]] + at));
      }
      packed = hn::ShiftLeft<16>(packed) + SumsOf8(counts);
    }
    const auto sums = Set(hn::Full64<std::uint64_t>(), GetLane(SumOfLanes(longs, packed)));
    return PromoteTo(hn::Full128<std::int32_t>(), BitCast(hn::Full64<std::uint16_t>(), sums));
  }

  HWY_INLINE void clear(std::size_t pixel) { clear_lines(samples_[pixel]); }

 private:
  using Bytes = hn::CappedTag<std::uint8_t, kLines>;

  /// A piece in the tile's columns and lines. Side k runs from corner k to the next.
  struct Outline {
    std::array<float, 4> x;
    std::array<float, 4> y;
    std::array<float, 4> columns_per_line;
  };

  static HWY_INLINE void clear_lines(std::uint8_t* lines) {
    const Bytes d;
    for (std::size_t at = 0; at < kLines; at += hn::Lanes(d)) StoreU(Zero(d), d, lines + at);
  }

  static HWY_INLINE Outline outline_in_tile(const Piece& piece, int left, int top) {
    const hn::Full128<float> d;
    const auto x = (LoadU(d, piece.x.data()) - Set(d, static_cast<float>(left))) * Set(d, kColumns);
    const auto y = (LoadU(d, piece.y.data()) - Set(d, static_cast<float>(top))) * Set(d, kLines);
    const auto rise = Shuffle0321(y) - y;
    const auto is_level = Abs(rise) < Set(d, 1e-20F);
    Outline outline;
    StoreU(x, d, outline.x.data());
    StoreU(y, d, outline.y.data());
    StoreU(IfThenZeroElse(is_level, (Shuffle0321(x) - x) / rise), d,
           outline.columns_per_line.data());
    return outline;
  }

  /// Row by row, the pixels between the outline's leftmost and rightmost points in that row.
  HWY_INLINE std::span<std::uint16_t> list_pixels(const Outline& outline) {
    constexpr auto d = kFloats;
    const auto& y = outline.y;
    const auto row_at = [](float line) {
      return static_cast<int>(std::min(std::max(line / kLines, 0.0F), kTileHeight - 1.0F));
    };
    const int first_row = row_at(std::min(std::min(y[0], y[1]), std::min(y[2], y[3])));
    const int last_row = row_at(std::max(std::max(y[0], y[1]), std::max(y[2], y[3])));

    alignas(64) std::int32_t firsts[kTileHeight + kLanes];
    alignas(64) std::int32_t counts[kTileHeight + kLanes];
    for (int row = first_row; row <= last_row; row += kLanes) {
      const auto top = (Iota(d, 0) + Set(d, static_cast<float>(row))) * Set(d, kLines);
      const auto bottom = top + Set(d, kLines);
      auto left = Set(d, kTileWidth * kColumns);
      auto right = Zero(d);
      HWY_UNROLL(4)
      for (int side = 0; side < 4; ++side) {
        const auto start = Set(d, y[side]);
        const auto stop = Set(d, y[(side + 1) % 4]);
        const auto enters = Clamp(start, top, bottom);
        const auto leaves = Clamp(stop, top, bottom);
        const auto slope = Set(d, outline.columns_per_line[side]);
        const auto first = Set(d, outline.x[side]) + (enters - start) * slope;
        const auto second = Set(d, outline.x[side]) + (leaves - start) * slope;
        left = IfThenElse(enters == leaves, left, Min(left, Min(first, second)));
        right = IfThenElse(enters == leaves, right, Max(right, Max(first, second)));
      }
      const auto pixels_per_column = Set(d, 1.0F / kColumns);
      const auto first = Floor(Max(left, Zero(d)) * pixels_per_column);
      const auto end = Min(Ceil(right * pixels_per_column), Set(d, kTileWidth));
      const auto pixel = top * Set(d, 1.0F * kTileStride / kLines) + first;
      StoreU(ConvertTo(kInts, pixel), kInts, firsts + row);
      StoreU(ConvertTo(kInts, Max(end - first, Zero(d))), kInts, counts + row);
    }

    // Each row writes a whole stride and keeps its share, so that no branch depends on its length.
    const hn::CappedTag<std::uint16_t, kTileStride> shorts;
    std::size_t listed = 0;
    for (int row = first_row; row <= last_row; ++row) {
      for (std::size_t at = 0; at < kTileStride; at += hn::Lanes(shorts)) {
        const auto first = static_cast<std::uint16_t>(firsts[row] + at);
        StoreU(Iota(shorts, 0) + Set(shorts, first), shorts, pixels_ + listed + at);
      }
      listed += counts[row];
    }
    return {pixels_, listed};
  }

  /// Walks down the outline both ways from its highest corner, noting where it crosses each line.
  HWY_INLINE void cross_lines(const Outline& outline, int first_line, int end_line) {
    const hn::Full128<float> d;
    const hn::Full128<std::int32_t> four;
    // Line k lies at k + ½, and belongs to the side that starts at or above it.
    const auto next_lines = Ceil(LoadU(d, outline.y.data()) - Set(d, 0.5F));
    std::array<std::int32_t, 4> lines;
    StoreU(Clamp(ConvertTo(four, next_lines), Set(four, first_line), Set(four, end_line)), four,
           lines.data());
    const unsigned first_two = lines[1] < lines[0] ? 1 : 0;
    const unsigned last_two = lines[3] < lines[2] ? 3 : 2;
    const unsigned highest = lines[last_two] < lines[first_two] ? last_two : first_two;

    HWY_UNROLL(2)
    for (unsigned way = 0; way < 2; ++way) {
      std::uint8_t* const crossings = crossings_[way];
      clear_lines(crossings + first_line);
      int line = lines[highest];
      unsigned upper = highest;
      for (int step = 0; step < 3; ++step) {
        const unsigned lower = (upper + (way == 0 ? 1 : 3)) % 4;
        const float slope = outline.columns_per_line[way == 0 ? upper : lower];
        cross_side(outline.x[upper], outline.y[upper], slope, line, lines[lower], crossings);
        line = std::max(line, lines[lower]);
        upper = lower;
      }
      clear_lines(crossings + line);
    }
  }

  /// For each line, the number of the tile's samples that lie left of a side. It writes kLines at
  /// a time, so it may write past `end`.
  static HWY_INLINE void cross_side(float x, float y, float columns_per_line, int begin, int end,
                                    std::uint8_t* crossings) {
    if (begin >= end) return;
    // A float from 2¹⁵ up holds 8.8 fixed point in its low half, which saves converting it.
    constexpr float kFixedPoint = 32768;
    constexpr auto d = kFloats;
    const hn::Repartition<std::uint16_t, decltype(kFloats)> halves;
    const hn::Repartition<std::uint8_t, decltype(kFloats)> bytes;
    // Lane i stands for four lines, 4 · i + k, and packs their results into its four bytes.
    for (int lane = 0; lane < kLines / 4; lane += kLanes) {
      const auto offsets_of = [&](unsigned k) HWY_ATTR {
        const unsigned line = (begin + k) % kLines;
        const auto ahead = Iota(d, 0) * Set(d, 4) + Set(d, static_cast<float>(4 * lane + k));
        return ahead * Set(d, columns_per_line) +
               LoadU(d, kLineShifts[line % 4].data() + line / 4 + lane);
      };
      const auto offsets0 = offsets_of(0);
      const auto offsets1 = offsets_of(1);
      const auto offsets2 = offsets_of(2);
      const auto offsets3 = offsets_of(3);
      auto column = Set(d, x + (static_cast<float>(begin) + 0.5F - y) * columns_per_line);
      for (int line = begin; line < end; line += kLines) {
        const auto biased = column + Set(d, kFixedPoint);
        column = column + Set(d, kLines * columns_per_line);
        const auto fixed = [&](Floats offsets) HWY_ATTR {
          return BitCast(kWords, Clamp(biased + offsets, Set(d, kFixedPoint),
                                       Set(d, kFixedPoint + kTileWidth * kColumns)));
        };
        const auto pair = [&](Floats low, Floats high) HWY_ATTR {
          return BitCast(halves,
                         OrAnd(hn::ShiftLeft<16>(fixed(high)), fixed(low), Set(kWords, 0xFFFF)));
        };
        const auto counts = OrAnd(hn::ShiftRight<8>(pair(offsets0, offsets2)),
                                  pair(offsets1, offsets3), Set(halves, 0xFF00));
        StoreU(BitCast(bytes, counts), bytes, crossings + line + 4 * lane);
      }
    }
  }

  /// A sample is inside if it lies left of exactly one of its line's two crossings.
  HWY_INLINE void fill_between_crossings(std::size_t pixel) {
    alignas(16) static constexpr std::uint8_t kLowBits[16] = {0, 1, 3, 7, 15, 31, 63, 127, 255};
    const Bytes d;
    const auto columns_before = Set(d, static_cast<std::uint8_t>(pixel % kTileStride * kColumns));
    const std::size_t first_line = pixel / kTileStride * kLines;
    const auto left_of = [&](const std::uint8_t* crossings) HWY_ATTR {
      const auto count = Min(SaturatedSub(Load(d, crossings), columns_before), Set(d, kColumns));
      return TableLookupBytes(LoadDup128(d, kLowBits), count);
    };
    HWY_UNROLL(4)
    for (std::size_t at = 0; at < kLines; at += hn::Lanes(d)) {
      const auto inside =
          Xor(left_of(crossings_[0] + first_line + at), left_of(crossings_[1] + first_line + at));
      Store(Or(Load(d, samples_[pixel] + at), inside), d, samples_[pixel] + at);
    }
  }

  alignas(64) std::uint8_t samples_[kTilePixels][kLines] = {};
  alignas(64) std::uint8_t crossings_[2][(kTileHeight + 1) * kLines];
  alignas(64) std::uint16_t pixels_[kTilePixels + kTileStride];
};

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
