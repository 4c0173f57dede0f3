#pragma once

#include <cstddef>
#include <cstdint>

#include "io/images/png_rows.hpp"

namespace pinhole {

/// Consecutive rows as a PNG stores them: each is a filter byte and then `row_bytes` more.
struct FilteredRows {
  static constexpr std::size_t kMost = 32;
  /// How far `unfilter_rows` may reach beyond a row: after one that it reads, and on both sides of
  /// one that it writes.
  static constexpr std::size_t kPadding = 320;

  const std::uint8_t* first;
  std::size_t count;  ///< From 1 to kMost.
  std::size_t row_bytes;
  std::size_t pixel_bytes;  ///< 1, 2, 3, 4, 6 or 8.

  const std::uint8_t* row(std::size_t index) const { return first + index * (row_bytes + 1) + 1; }
  PngFilter filter(std::size_t index) const { return static_cast<PngFilter>(row(index)[-1]); }
  /// From one unfiltered row to the next.
  std::size_t out_stride() const { return row_bytes + 2 * kPadding; }
};

/// `out` has room for kMost rows whatever the count, and overlaps neither input.
void unfilter_rows(const FilteredRows& rows, const std::uint8_t* above, std::uint8_t* out,
                   Simd simd);

}  // namespace pinhole
