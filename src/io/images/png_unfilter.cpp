// Three of PNG's filters predict a byte from the pixel to its left, so a row cannot be split among
// lanes. Here each lane takes a row of its own and runs one pixel behind the lane before it, which
// has then just made the pixel above.
#include "io/images/png_unfilter.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "simd/kernels.hpp"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "io/images/png_unfilter.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;
namespace {

constexpr hn::CappedTag<std::uint8_t, FilteredRows::kMost> kColumn;
constexpr std::size_t kRows = hn::MaxLanes(kColumn);
/// One byte from each row.
using Column = hn::Vec<decltype(kColumn)>;

/// The bytes of a row that are taken at a time: whole vectors, and whole pixels of any size.
constexpr std::size_t kStretch = 48;
constexpr std::size_t kLargestPixel = 8;
static_assert((kRows - 1) * kLargestPixel + kStretch <= FilteredRows::kPadding);

/// Bytes are shuffled within blocks of this many, so rows turn into columns a square at a time.
constexpr std::size_t kSide = 16;
constexpr hn::Full128<std::uint8_t> kBlock;

/// Each round moves one bit of a byte's column number into its row number.
HWY_INLINE void transpose(Column* square) {
#pragma GCC unroll 4
  for (int round = 0; round < 4; ++round) {
    Column mixed[kSide];
#pragma GCC unroll 8
    for (std::size_t i = 0; i < kSide / 2; ++i) {
      mixed[2 * i] = hn::InterleaveLower(kColumn, square[i], square[i + kSide / 2]);
      mixed[2 * i + 1] = hn::InterleaveUpper(kColumn, square[i], square[i + kSide / 2]);
    }
#pragma GCC unroll 16
    for (std::size_t i = 0; i < kSide; ++i) square[i] = mixed[i];
  }
}

/// A block from a row, and in a wide vector one from the row kSide below it.
template <class Tag>
HWY_INLINE hn::Vec<Tag> load_blocks(Tag tag, const std::uint8_t* const* row, std::size_t at) {
  const auto first = hn::LoadU(kBlock, row[0] + at);
  if constexpr (kRows == kSide) {
    return first;
  } else {
    return hn::Combine(tag, hn::LoadU(kBlock, row[kSide] + at), first);
  }
}

template <class Vector>
HWY_INLINE void store_blocks(Vector blocks, std::uint8_t* const* row, std::size_t at) {
  if constexpr (kRows == kSide) {
    hn::StoreU(blocks, kBlock, row[0] + at);
  } else {
    hn::StoreU(hn::LowerHalf(kBlock, blocks), kBlock, row[0] + at);
    hn::StoreU(hn::UpperHalf(kBlock, blocks), kBlock, row[kSide] + at);
  }
}

/// Moves each byte to the next lane, and puts `first` into the first.
HWY_INLINE Column one_row_down(Column column, std::uint8_t first) {
  Column blocks_before = hn::Set(kColumn, first);
  if constexpr (kRows > kSide) blocks_before = hn::ConcatLowerLower(kColumn, column, blocks_before);
  return hn::CombineShiftRightBytes<kSide - 1>(kColumn, column, blocks_before);
}

/// Whichever of the three is nearest to left + up - corner. That is the higher of left and up if
/// the corner lies in or below the lowest third between them, the lower if in or above the highest.
HWY_INLINE Column paeth(Column left, Column up, Column corner) {
  const auto is_at_most_half = [](Column part, Column of) HWY_ATTR {
    return hn::Eq(hn::Min(part, hn::SaturatedSub(of, part)), part);
  };
  const Column low = hn::Min(left, up);
  const Column high = hn::Max(left, up);
  const Column over_low = hn::SaturatedSub(corner, low);
  const Column under_high = hn::SaturatedSub(high, corner);
  return hn::IfThenElse(is_at_most_half(over_low, under_high), high,
                        hn::IfThenElse(is_at_most_half(under_high, over_low), low, corner));
}

/// Each lane's filter. With zeros for the neighbours that they ignore, `paeth` does for all but
/// `average`.
class Predictor {
 public:
  explicit Predictor(const FilteredRows& rows) {
    std::array<std::uint8_t, kRows> bytes{};
    for (std::size_t k = 0; k < rows.count; ++k) {
      bytes[k] = static_cast<std::uint8_t>(rows.filter(k));
    }
    const auto where = [&](PngFilter filter) HWY_ATTR {
      const Column wanted = hn::Set(kColumn, static_cast<std::uint8_t>(filter));
      return hn::VecFromMask(kColumn, hn::Eq(hn::LoadU(kColumn, bytes.data()), wanted));
    };
    uses_corner_ = where(PngFilter::paeth);
    uses_left_ = hn::Or(uses_corner_, where(PngFilter::sub));
    uses_up_ = hn::Or(uses_corner_, where(PngFilter::up));
    uses_mean_ = where(PngFilter::average);
  }

  /// Adds the prediction, modulo 256.
  HWY_INLINE Column restore(Column filtered, Column left, Column up, Column corner) const {
    const Column mean = hn::Not(hn::AverageRound(hn::Not(left), hn::Not(up)));  // Rounded down.
    const Column nearest =
        paeth(hn::And(left, uses_left_), hn::And(up, uses_up_), hn::And(corner, uses_corner_));
    return hn::Add(hn::Add(filtered, hn::And(mean, uses_mean_)), nearest);
  }

 private:
  Column uses_left_, uses_up_, uses_corner_, uses_mean_;
};

/// What the next byte of each channel needs of the pixels before it.
struct Neighbours {
  /// Not by `{}`, which leaves NEON's vectors unset.
  Neighbours() {
    for (std::size_t i = 0; i < kLargestPixel; ++i) left[i] = corner[i] = hn::Zero(kColumn);
  }

  Column left[kLargestPixel];
  Column corner[kLargestPixel];
};

/// Restores a stretch of columns. Returns whether that leaves `neighbours` as they were.
template <std::size_t kPixel>
bool restore_columns(const Predictor& shared, const std::uint8_t* above, Neighbours& neighbours,
                     Column* columns) {
  const Predictor predictor = shared;  // A copy, which writing to `columns` cannot change.
  Column left[kPixel];
  Column corner[kPixel];
  std::copy_n(neighbours.left, kPixel, left);
  std::copy_n(neighbours.corner, kPixel, corner);
  for (std::size_t j = 0; j < kStretch; j += kPixel) {
    for (std::size_t i = 0; i < kPixel; ++i) {
      const Column up = one_row_down(left[i], above[j + i]);
      left[i] = columns[j + i] = predictor.restore(columns[j + i], left[i], up, corner[i]);
      corner[i] = up;
    }
  }
  Column changes = hn::Zero(kColumn);
  for (std::size_t i = 0; i < kPixel; ++i) {
    changes = hn::Or(changes, hn::Xor(left[i], std::exchange(neighbours.left[i], left[i])));
    changes = hn::Or(changes, hn::Xor(corner[i], std::exchange(neighbours.corner[i], corner[i])));
  }
  return hn::AllTrue(kColumn, hn::Eq(changes, hn::Zero(kColumn)));
}

/// By the bytes of a pixel.
constexpr std::array<decltype(&restore_columns<1>), kLargestPixel + 1> kRestoreColumns{
    nullptr,
    restore_columns<1>,
    restore_columns<2>,
    restore_columns<3>,
    restore_columns<4>,
    nullptr,
    restore_columns<6>,
    nullptr,
    restore_columns<8>};

/// A place `at` is one in the first row. In row k it stands for the byte k pixels before that.
class Wavefront {
 public:
  Wavefront(const FilteredRows& rows, const std::uint8_t* above, std::uint8_t* out)
      : predictor_(rows), pixel_(rows.pixel_bytes), lag_((kRows - 1) * pixel_), above_(above) {
    for (std::size_t k = 0; k < kRows; ++k) {
      in_[k] = k < rows.count ? rows.row(k) - k * pixel_ : rows.row(0);
      out_[k] = out + k * rows.out_stride() - k * pixel_;
    }
  }

  void run(std::size_t row_bytes) {
    for (std::size_t at = 0; at < row_bytes + lag_; at += kStretch) {
      // A flat area: from the same state, the same input gives the same output.
      if (ended_as_it_began_ && at >= lag_ + kStretch && input_repeats(at)) {
        for (std::uint8_t* row : out_) std::memcpy(row + at, row + at - kStretch, kStretch);
      } else {
        restore_stretch(at);
      }
    }
  }

 private:
  bool input_repeats(std::size_t at) const {
    auto changes = hn::Zero(kBlock);
    const auto add_row = [&](const std::uint8_t* row) HWY_ATTR {
      for (const std::uint8_t* part = row + at; part < row + at + kStretch; part += kSide) {
        changes =
            hn::Or(changes, hn::Xor(hn::LoadU(kBlock, part), hn::LoadU(kBlock, part - kStretch)));
      }
    };
    add_row(above_);
    for (const std::uint8_t* row : in_) add_row(row);
    return hn::AllTrue(kBlock, hn::Eq(changes, hn::Zero(kBlock)));
  }

  void restore_stretch(std::size_t at) {
    Column columns[kStretch];
    for (std::size_t j = 0; j < kStretch; j += kSide) {
      Column square[kSide];
      for (std::size_t k = 0; k < kSide; ++k) square[k] = load_blocks(kColumn, &in_[k], at + j);
      transpose(square);
      for (std::size_t k = 0; k < kSide; ++k) columns[j + k] = square[k];
    }
    // Until a row begins, its lane is fed zeros, and so makes the zeros that lie left of the image.
    for (std::size_t j = 0; j < kStretch && at + j < lag_; ++j) {
      columns[j] = hn::IfThenElseZero(hn::FirstN(kColumn, (at + j) / pixel_ + 1), columns[j]);
    }
    ended_as_it_began_ = kRestoreColumns[pixel_](predictor_, above_ + at, neighbours_, columns);
    for (std::size_t j = 0; j < kStretch; j += kSide) {
      Column square[kSide];
      for (std::size_t k = 0; k < kSide; ++k) square[k] = columns[j + k];
      transpose(square);
      for (std::size_t k = 0; k < kSide; ++k) store_blocks(square[k], &out_[k], at + j);
    }
  }

  Predictor predictor_;
  Neighbours neighbours_;
  std::size_t pixel_;
  std::size_t lag_;  ///< Of the last row.
  const std::uint8_t* above_;
  std::array<const std::uint8_t*, kRows> in_;
  std::array<std::uint8_t*, kRows> out_;
  bool ended_as_it_began_ = false;  ///< The last stretch.
};

/// For rows that are all `none` or `up`.
void add_rows_above(const FilteredRows& rows, const std::uint8_t* above, std::uint8_t* out) {
  const hn::ScalableTag<std::uint8_t> bytes;
  for (std::size_t k = 0; k < rows.count; ++k, above = out, out += rows.out_stride()) {
    const auto uses_up = hn::Set(bytes, rows.filter(k) == PngFilter::up ? 255 : 0);
    const std::uint8_t* const row = rows.row(k);
    for (std::size_t at = 0, end = rows.row_bytes; at < end; at += hn::Lanes(bytes)) {
      const auto up = hn::And(hn::LoadU(bytes, above + at), uses_up);
      hn::StoreU(hn::Add(hn::LoadU(bytes, row + at), up), bytes, out + at);
    }
  }
}

void unfilter_group(const FilteredRows& rows, const std::uint8_t* above, std::uint8_t* out) {
  bool looks_left = false;
  for (std::size_t k = 0; k < rows.count; ++k) {
    looks_left |= rows.filter(k) != PngFilter::none && rows.filter(k) != PngFilter::up;
  }
  if (!looks_left) return add_rows_above(rows, above, out);
  Wavefront(rows, above, out).run(rows.row_bytes);
}

}  // namespace

void unfilter(const FilteredRows& rows, const std::uint8_t* above, std::uint8_t* out) {
  for (std::size_t k = 0; k < rows.count; k += kRows) {
    std::uint8_t* const group = out + k * rows.out_stride();
    unfilter_group(
        {rows.row(k) - 1, std::min(kRows, rows.count - k), rows.row_bytes, rows.pixel_bytes},
        k == 0 ? above : group - rows.out_stride(), group);
  }
}

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pinhole {

void unfilter_rows(const FilteredRows& rows, const std::uint8_t* above, std::uint8_t* out,
                   Simd simd) {
  PINHOLE_KERNEL(simd, unfilter)(rows, above, out);
}

}  // namespace pinhole
#endif
