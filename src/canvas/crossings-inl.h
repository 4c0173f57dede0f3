// Where the two sides of a convex piece cross each scanline of a tile. Each line is shifted by its
// own fraction of a column, so that an upright edge meets 512 different x in a pixel.

#if defined(PINHOLE_CANVAS_CROSSINGS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_CANVAS_CROSSINGS_INL_H
#undef PINHOLE_CANVAS_CROSSINGS_INL_H
#else
#define PINHOLE_CANVAS_CROSSINGS_INL_H
#endif

#include <algorithm>
#include <array>
#include <span>

#include "canvas/outline-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

/// A byte for each of a pixel's lines, in one vector or several.
constexpr hn::CappedTag<std::uint8_t, kLines> kLineBytes;
using LineBytes = hn::Vec<decltype(kLineBytes)>;
constexpr int kLinesAtOnce = 4 * kLanes;

inline constexpr int kGroupsInRow = kTileStride / kGroup;
inline constexpr int kMostGroups = kTilePixels / kGroup;

struct Group {
  std::uint32_t span;  ///< What is left of a row's, as Outline writes it.

  std::size_t pixel() const { return static_cast<std::uint16_t>(span); }
  std::size_t x() const { return pixel() % kTileStride; }
  std::size_t end_of_row() const { return span >> kEndShift; }

  /// In every byte, how many of the tile's columns lie left of the group's pixel `k`.
  HWY_INLINE LineBytes border(std::size_t k) const { return columns_in(x() + k); }
  HWY_INLINE LineBytes last_border() const { return Min(border(kGroup), columns_in(end_of_row())); }

 private:
  static HWY_INLINE LineBytes columns_in(std::size_t pixels) {
    // Words, which unlike bytes can be broadcast as they are loaded.
    static constexpr auto kWordOf = [] {
      std::array<std::uint32_t, kTileWidth + kGroup> words{};
      for (std::size_t k = 0; k < words.size(); ++k) {
        words[k] = std::min<std::uint32_t>(k, kTileWidth) * kColumns * 0x01010101;
      }
      return words;
    }();
    return BitCast(kLineBytes, Set(kWords, kWordOf[pixels]));
  }
};

/// Vectors of lines are narrowed to bytes within blocks of 128 bits, that is of 16 lines. So a
/// vector's lanes hold every second line of half a block, a block after a block.
constexpr int line_in_lane(int lane) {
  return lane / 4 * 16 + lane % 4 * 2;
}

/// The shift of line `k + line_in_lane(i)` is at i in row k, wrapping round. Steps of 23/64 make
/// the samples a nearly hexagonal lattice.
inline constexpr int kShiftsInRow = 32;
alignas(64) inline constexpr auto kLineShifts = [] {
  std::array<float, 25 * kShiftsInRow> shifts{};
  for (int at = 0; at < std::ssize(shifts); ++at) {
    const int line = at / kShiftsInRow + line_in_lane(at % kShiftsInRow);
    shifts[at] = (static_cast<float>(line * 23 % kLines) + 0.5F) / kLines;
  }
  return shifts;
}();

/// Goes through the pieces of a tile, and holds the crossings of one.
class Crossings {
 public:
  /// For a tile whose top left pixel is (left, top).
  void start(std::span<const Piece* const> pieces, int left, int top) {
    pieces_ = pieces;
    left_ = left;
    top_ = top;
    next_ = outlines_.data() + outlines_.size();
  }

  /// Moves on to the next piece. Returns the pixels that it may cover.
  HWY_NOINLINE std::span<const Group> next() {
    if (next_ == outlines_.data() + outlines_.size()) outline_more_pieces();
    const Outline& outline = *next_++;
    if (outline.first_row > outline.last_row) return {};
    const std::span<const Group> groups = list_groups(outline);
    clear_lines(outline.first_row * kLines);
    for (int k = 0; k < outline.sides; ++k) cross_side(outline, outline.order[k]);
    clear_lines(outline.end_line);
    return groups;
  }

  const Outline& outline() const { return next_[-1]; }

  /// For the lines from `line` on of a group's row: how many of the tile's columns lie left of
  /// either crossing. A sample is inside if it lies left of exactly one.
  HWY_INLINE std::array<LineBytes, 2> at(Group group, int line) const {
    const std::size_t first = group.pixel() / kTileStride * kLines + line;
    return {Load(kLineBytes, crossings_[0] + first), Load(kLineBytes, crossings_[1] + first)};
  }

 private:
  HWY_NOINLINE void outline_more_pieces() {
    const std::span outlines =
        std::span(outlines_).first(std::min(outlines_.size(), pieces_.size()));
    for (std::size_t k = 0; k < outlines.size(); ++k) outlines[k].place(*pieces_[k], left_, top_);
    for (Outline& outline : outlines) outline.find_spans();
    for (Outline& outline : outlines) outline.find_sides();
    pieces_ = pieces_.subspan(outlines.size());
    next_ = outlines_.data();
  }

  /// Each row writes all that it could have and keeps its share, so that no branch depends on it.
  HWY_INLINE std::span<const Group> list_groups(const Outline& outline) {
    const hn::CappedTag<std::uint32_t, kGroupsInRow> d;
    Group* end = groups_.data();
    for (int row = outline.first_row, last = outline.last_row; row <= last; ++row) {
      const auto whole = Set(d, static_cast<std::uint32_t>(outline.spans[row]));
      for (std::uint32_t at = 0; at < kGroupsInRow; at += hn::Lanes(d)) {
        StoreU(whole + Iota(d, at) * Set(d, kGroup), d, &end[at].span);
      }
      end += outline.groups[row];
    }
    return {groups_.data(), end};
  }

  HWY_INLINE void clear_lines(int first) {
    for (int at = first; at < first + kLines; at += kLinesAtOnce) {
      StoreU(Zero(kLineBytes), kLineBytes, crossings_[0] + at);
      StoreU(Zero(kLineBytes), kLineBytes, crossings_[1] + at);
    }
  }

  /// For each line, the number of the tile's columns that lie left of a side. It writes kLines at
  /// a time, so it may write past the side's end.
  HWY_INLINE void cross_side(const Outline& outline, int side) {
    constexpr int kParts = kLines / kLinesAtOnce;
    static constexpr std::array<int, 4> kFirstLines{0, 8, 1, 9};
    static constexpr auto kAhead = [] {
      std::array<std::array<float, kLines / 4>, 4> lines{};
      for (int i = 0; i < kLines; ++i) {
        lines[i % 4][i / 4] = static_cast<float>(kFirstLines[i % 4] + line_in_lane(i / 4));
      }
      return lines;
    }();
    const auto begin = static_cast<std::size_t>(outline.begin[side]);
    const Floats slope = floats(outline.slope[side]);
    const float* const shifts = &kLineShifts[begin % 16 * kShiftsInRow + begin % kLines / 16 * 4];
    Floats offsets[kParts][4];
    for (int part = 0; part < kParts; ++part) {
      for (std::size_t k = 0; k < 4; ++k) {
        offsets[part][k] = load(&kAhead[k][part * kLanes]) * slope +
                           load(&shifts[kFirstLines[k] * kShiftsInRow + part * kLanes]);
      }
    }
    const bool reaches_far_left = outline.reaches_far_left;
    std::uint8_t* const crossings = crossings_[outline.way[side]];
    const std::uint8_t* const end = crossings + outline.end[side];
    Floats column = floats(outline.column[side]);
    for (std::uint8_t* out = crossings + begin; out < end; out += kLines) {
      const Floats biased = column + floats(kFixedPoint);
      column = column + floats(kLines) * slope;
      for (int part = 0; part < kParts; ++part) {
        Floats sums[4];
        for (int k = 0; k < 4; ++k) sums[k] = biased + offsets[part][k];
        for (int k = 0; k < 4 && reaches_far_left; ++k) sums[k] = at_least(sums[k], 0);
        StoreU(whole_columns(sums), kLineBytes, out + part * kLinesAtOnce);
      }
    }
  }

  /// From columns plus kFixedPoint, which must not be negative. It saturates at 0 and 255.
  static HWY_INLINE LineBytes whole_columns(const Floats (&biased)[4]) {
    const hn::Repartition<std::int16_t, decltype(kInts)> signed_halves;
    const hn::Repartition<std::uint16_t, decltype(kInts)> halves;
    // Only signed numbers can be narrowed, so they count from the middle column meanwhile.
    const Ints middle = bits_of(floats(kFixedPoint + 128));
    const auto narrowed = [&](Floats first, Floats second) HWY_ATTR {
      return BitCast(halves, ReorderDemote2To(signed_halves, bits_of(first) - middle,
                                              bits_of(second) - middle));
    };
    const auto even = BitCast(kLineBytes, hn::ShiftRight<8>(narrowed(biased[0], biased[1])));
    const auto odd = BitCast(kLineBytes, narrowed(biased[2], biased[3]));
    return OddEven(odd, even) ^ Set(kLineBytes, 128);
  }

  alignas(64) std::uint8_t crossings_[2][(kTileHeight + 2) * kLines];
  std::array<Group, kMostGroups> groups_;
  std::array<Outline, 8> outlines_;
  const Outline* next_ = nullptr;
  std::span<const Piece* const> pieces_;  ///< Those that have no outline yet.
  int left_ = 0;
  int top_ = 0;
};

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
