// How many samples of each pixel a convex piece covers, or a union of them.

#if defined(PINHOLE_CANVAS_COVERAGE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_CANVAS_COVERAGE_INL_H
#undef PINHOLE_CANVAS_COVERAGE_INL_H
#else
#define PINHOLE_CANVAS_COVERAGE_INL_H
#endif

#include <array>
#include <bit>
#include <span>
#include <utility>

#include "canvas/crossings-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

/// The covered samples of the pixels of a group, in 16 bits a pixel: the sum of its lanes.
constexpr hn::Repartition<std::uint64_t, decltype(kLineBytes)> kCounts;
using Counts = hn::Vec<decltype(kCounts)>;

/// From bytes that add up to each pixel's count. Sharing one sum across the lanes is cheaper.
HWY_INLINE Counts counts_of(const LineBytes (&bytes)[kGroup]) {
  return (SumsOf8(bytes[0]) | hn::ShiftLeft<16>(SumsOf8(bytes[1]))) |
         (hn::ShiftLeft<32>(SumsOf8(bytes[2])) | hn::ShiftLeft<48>(SumsOf8(bytes[3])));
}

/// For a piece by itself, whose samples on a line are those between its two crossings.
HWY_INLINE Counts count_between(const Crossings& crossings, Group group) {
  // Of each pixel together with those before it.
  LineBytes inside[kGroup];
  for (LineBytes& bytes : inside) bytes = Zero(kLineBytes);
  for (int line = 0; line < kLines; line += kLinesAtOnce) {
    const auto [first, second] = crossings.at(group, line);
    const LineBytes start = Max(Min(first, second), group.border(0));
    const LineBytes length = SaturatedSub(Min(Max(first, second), group.last_border()), start);
    for (int k = 0; k + 1 < kGroup; ++k) {
      inside[k] = inside[k] + Min(SaturatedSub(group.border(k + 1), start), length);
    }
    inside[kGroup - 1] = inside[kGroup - 1] + length;
  }
  const Counts totals = counts_of(inside);
  return totals - hn::ShiftLeft<16>(totals);
}

/// Adding up the pieces' counts would count their overlaps twice, so a pixel holds a bit for each
/// sample, and a union is an OR. A line is a byte, and a pixel is one cache line.
class Union {
 public:
  HWY_INLINE void add(const Crossings& crossings, std::span<const Group> groups) {
    // An index below zero gives no sample. So for the first two pixels the tables have the samples
    // right of a crossing, which after the XOR comes to the same as those left of it.
    alignas(16) static constexpr std::uint8_t kSamplesByIndex[kGroup][16] = {
        {0, 0, 0, 0, 0, 0, 0, 0, 128, 192, 224, 240, 248, 252, 254, 255},
        {128, 192, 224, 240, 248, 252, 254, 255, 255, 255, 255, 255, 255, 255, 255, 255},
        {1, 3, 7, 15, 31, 63, 127, 255, 255, 255, 255, 255, 255, 255, 255, 255},
        {0, 0, 0, 0, 0, 0, 0, 0, 1, 3, 7, 15, 31, 63, 127, 255}};
    constexpr auto d = kLineBytes;
    touch(crossings.outline());
    for (const Group group : groups) {
      const LineBytes first_border = group.border(0);
      const LineBytes last_border = group.last_border();
      const auto samples_beside = [&](LineBytes crossing, int k) HWY_ATTR {
        const LineBytes columns = SaturatedSub(Min(crossing, last_border), first_border);
        return TableLookupBytesOr0(LoadDup128(d, kSamplesByIndex[k]),
                                   k < 2 ? Set(d, 15) - columns : columns - Set(d, 17));
      };
      std::uint8_t* const first_samples = &samples_[group.pixel() * kLines];
      for (int line = 0; line < kLines; line += kLinesAtOnce) {
        const auto [first, second] = crossings.at(group, line);
        for (int k = 0; k < kGroup; ++k) {
          std::uint8_t* const samples = first_samples + k * kLines + line;
          const LineBytes inside = samples_beside(first, k) ^ samples_beside(second, k);
          Store(Load(d, samples) | inside, d, samples);
        }
      }
    }
  }

  /// Of the group that starts at `pixel`.
  HWY_INLINE Counts count(std::size_t pixel) const {
    const std::uint8_t* const samples = &samples_[pixel * kLines];
    LineBytes counts[kGroup];
    for (int k = 0; k < kGroup; ++k) {
      counts[k] = Zero(kLineBytes);
      for (int line = 0; line < kLines; line += kLinesAtOnce) {
        counts[k] = counts[k] + PopulationCount(Load(kLineBytes, samples + k * kLines + line));
      }
    }
    return counts_of(counts);
  }

  /// Calls `visit(pixel)` for groups that hold all of the union, and empties each after its visit.
  template <class Visit>
  HWY_INLINE void drain(const Visit& visit) {
    // Two rows at a time, since the end of each such loop is a branch that cannot be foreseen.
    for (int row = first_row_; row <= last_row_; row += 2) {
      std::uint64_t rest = std::exchange(touched_[row], 0) |
                           std::uint64_t{std::exchange(touched_[row + 1], 0)} << kTileStride;
      while (rest != 0) {
        const int bit = std::countr_zero(rest);
        rest &= ~std::uint64_t{0} << kGroup << bit;
        const std::size_t pixel = row * kTileStride + bit;
        visit(pixel);
        std::uint8_t* const samples = &samples_[pixel * kLines];
        for (int at = 0; at < kGroup * kLines; at += kLinesAtOnce) {
          Store(Zero(kLineBytes), kLineBytes, samples + at);
        }
      }
    }
    first_row_ = kTileHeight;
    last_row_ = -1;
  }

 private:
  HWY_INLINE void touch(const Outline& outline) {
    for (int row = 0; row < kTileHeight; row += kLanes) {
      const auto spans = BitCast(kWords, load(&outline.spans[row]));
      const auto pixels = (Set(kWords, 1) << hn::ShiftRight<kEndShift>(spans)) -
                          (Set(kWords, 1) << (spans & Set(kWords, kTileStride - 1)));
      StoreU(LoadU(kWords, &touched_[row]) | pixels, kWords, &touched_[row]);
    }
    first_row_ = std::min(first_row_, outline.first_row);
    last_row_ = std::max(last_row_, outline.last_row);
  }

  alignas(64) std::array<std::uint8_t, (kTilePixels + kGroup) * kLines> samples_{};
  std::array<std::uint32_t, kTileHeight + 1> touched_{};  ///< A bit for each pixel.
  int first_row_ = kTileHeight;
  int last_row_ = -1;
};

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
