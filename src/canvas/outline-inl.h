// Where a convex piece lies in a tile: the pixels that it may cover, and its sides.
//
// A pixel has 512 samples, which lie on 64 scanlines, 8 columns to a line.

#if defined(PINHOLE_CANVAS_OUTLINE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_CANVAS_OUTLINE_INL_H
#undef PINHOLE_CANVAS_OUTLINE_INL_H
#else
#define PINHOLE_CANVAS_OUTLINE_INL_H
#endif

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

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

/// Pixels are taken up to this many at a time, side by side.
inline constexpr int kGroup = 4;
/// Pixels in a row are written as the first one's number, plus the x of their end above this bit.
inline constexpr int kEndShift = 16;

/// A float from this up holds 8.8 fixed point in its low half, which saves converting it.
inline constexpr float kFixedPoint = 32768;

/// One number for each corner of a piece, or for the side that runs from it to the next.
template <class T>
struct alignas(16) Corners : std::array<T, 4> {
  HWY_INLINE hn::Vec128<T> get() const { return Load(hn::Full128<T>(), this->data()); }
  HWY_INLINE void set(hn::Vec128<T> values) { Store(values, hn::Full128<T>(), this->data()); }
};

/// Lengths are in the tile's columns and lines. Each of the three steps is one long chain of
/// operations, so taking a step for several pieces before the next lets the chains overlap.
struct Outline {
  /// The first step, for a tile whose top left pixel is (left, top).
  HWY_INLINE void place(const Piece& piece, int left, int top) {
    const hn::Full128<float> d;
    const auto xs =
        (LoadU(d, piece.x.data()) - Set(d, static_cast<float>(left))) * Set(d, kColumns);
    const auto ys = (LoadU(d, piece.y.data()) - Set(d, static_cast<float>(top))) * Set(d, kLines);
    const auto rise = Shuffle0321(ys) - ys;
    reaches_far_left = !AllFalse(d, xs < Set(d, -kFixedPoint / 2));
    x.set(xs);
    y.set(ys);
    slope.set(IfThenZeroElse(Abs(rise) < Set(d, 1e-20F), (Shuffle0321(xs) - xs) / rise));
    const auto levels = Clamp(ys * Set(d, 1.0F / kLines), Zero(d), Set(d, kTileHeight - 1));
    first_row = static_cast<int>(GetLane(MinOfLanes(d, levels)));
    last_row = static_cast<int>(GetLane(MaxOfLanes(d, levels)));
  }

  /// The second: row by row, the pixels between the leftmost and the rightmost point in that row.
  HWY_INLINE void find_spans() {
    constexpr auto d = kFloats;
    for (int row = 0; row < kTileHeight; row += kLanes) store(ints(0), &spans[row]);
    std::uint32_t found = 0;
    for (int row = first_row, last = last_row; row <= last; row += kLanes) {
      const auto top = to_floats(counting_from(row)) * Set(d, kLines);
      const auto bottom = top + Set(d, kLines);
      auto left = Set(d, kTileWidth * kColumns);
      auto right = Zero(d);
      HWY_UNROLL(4)
      for (int side = 0; side < 4; ++side) {
        const auto start = Set(d, y[side]);
        const auto enters = Clamp(start, top, bottom);
        const auto leaves = Clamp(Set(d, y[(side + 1) % 4]), top, bottom);
        const auto first = Set(d, x[side]) + (enters - start) * Set(d, slope[side]);
        const auto second = Set(d, x[side]) + (leaves - start) * Set(d, slope[side]);
        left = IfThenElse(enters == leaves, left, Min(left, Min(first, second)));
        right = IfThenElse(enters == leaves, right, Max(right, Max(first, second)));
      }
      const auto pixels_per_column = Set(d, 1.0F / kColumns);
      const auto first = Floor(Max(left, Zero(d)) * pixels_per_column);
      const auto past = Min(Ceil(right * pixels_per_column), Set(d, kTileWidth));
      const auto pixel = top * Set(d, 1.0F * kTileStride / kLines) + first;
      const auto span = pixel + Max(past, first) * Set(d, 1 << kEndShift);
      store(ConvertTo(kInts, span), &spans[row]);
      static_assert(kGroup == 1 << 2);
      const Ints count = ConvertTo(kInts, Max(past, first) - first);
      store(hn::ShiftRight<2>(count + ints(kGroup - 1)), &groups[row]);
      found |= lane_bits(where(first < past)) << row;
    }
    first_row = std::countr_zero(found);
    last_row = 31 - std::countl_zero(found);
  }

  /// The last: the lines that each side crosses within those rows.
  HWY_INLINE void find_sides() {
    const hn::Full128<float> d;
    const hn::Full128<std::int32_t> four;
    // Line k lies at k + ½, and belongs to the side that starts at or above it.
    const auto lines = Clamp(ConvertTo(four, Ceil(y.get() - Set(d, 0.5F))),
                             Set(four, first_row * kLines), Set(four, (last_row + 1) * kLines));
    const auto next = Shuffle0321(lines);
    const auto begins = Min(lines, next);
    const auto goes_down = lines < next;
    const auto at_top = [&](hn::Vec128<float> corners) HWY_ATTR {
      return IfThenElse(RebindMask(d, goes_down), corners, Shuffle0321(corners));
    };
    begin.set(begins);
    end.set(Max(lines, next));
    way.set(IfThenZeroElse(goes_down, Set(four, 1)));
    column.set(at_top(x.get()) +
               (ConvertTo(d, begins) + Set(d, 0.5F) - at_top(y.get())) * slope.get());
    end_line = GetLane(MaxOfLanes(four, lines));

    const auto crosses = Not(lines == next);
    sides = static_cast<int>(CountTrue(four, crosses));
    const auto rank = IfThenElse(crosses, begins, Set(four, kTileHeight * kLines));
    order.set(sorted(hn::ShiftLeft<2>(rank) + Iota(four, 0)) & Set(four, 3));
  }

  Corners<float> x;
  Corners<float> y;
  Corners<float> slope;  ///< Columns a line.
  bool reaches_far_left;

  int first_row;  ///< After `last_row` if the piece misses the tile.
  int last_row;
  alignas(sizeof(Ints)) std::array<std::int32_t, kTileHeight + kLanes> spans;
  std::array<std::int32_t, kTileHeight + kLanes> groups;  ///< How many a span takes.

  Corners<std::int32_t> begin;
  Corners<std::int32_t> end;
  Corners<std::int32_t> way;    ///< 0 for the sides that go down, 1 for those that go up.
  Corners<float> column;        ///< Where a side crosses its first line.
  Corners<std::int32_t> order;  ///< The `sides` that cross any line, from the top down.
  int sides;
  int end_line;

 private:
  static HWY_INLINE hn::Vec128<std::int32_t> sorted(hn::Vec128<std::int32_t> keys) {
    const hn::Full128<std::int32_t> d;
    keys = OddEven(Max(keys, Shuffle2301(keys)), Min(keys, Shuffle2301(keys)));
    keys = ConcatUpperLower(d, Max(keys, Shuffle1032(keys)), Min(keys, Shuffle1032(keys)));
    return ConcatUpperLower(d, Max(keys, Shuffle0123(keys)), Min(keys, Shuffle0123(keys)));
  }
};

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
