#pragma once

#include <cstdint>
#include <span>

#include "pinhole/color.hpp"
#include "pinhole/simd.hpp"

namespace pinhole {

/// What a PNG row's bytes have had taken from them (PNG specification, 9.2).
enum class PngFilter : std::uint8_t { none, sub, up, average, paeth };

/// The kernels may read, and write, this far past the end of a row of bytes: the widest vector, and
/// then the widest pixel.
inline constexpr std::size_t kRowPadding = 64 + 8;

/// Consecutive rows that have the same filter.
struct FilteredRows {
  static constexpr std::size_t kMost = 4;

  PngFilter filter;
  const std::uint8_t* first;  ///< Past its filter byte.
  std::size_t count;
  std::size_t row_bytes;
  std::size_t pixel_bytes;  ///< From 1 to 8.

  const std::uint8_t* row(std::size_t index) const { return first + index * (row_bytes + 1); }
  /// From one unfiltered row to the next.
  std::size_t out_stride() const { return row_bytes + kRowPadding; }
};

using CommonPrefix = std::size_t (*)(const std::uint8_t* a, const std::uint8_t* b,
                                     std::size_t limit);

struct PngRowKernels {
  /// Writes row - prediction, keeping 3 or 4 channels.
  void (*subtract)(std::span<const Rgba8> row, const Rgba8* prediction, int channels,
                   std::uint8_t* out);
  /// Roughly how many bits that would compress to.
  std::uint64_t (*estimate_bits)(std::span<const Rgba8> row, const Rgba8* prediction);
  /// How many bytes are equal, up to `limit`.
  CommonPrefix common_prefix;
  /// `out` overlaps neither input.
  void (*unfilter)(FilteredRows rows, const std::uint8_t* above, std::uint8_t* out);
  void (*add_alpha)(const std::uint8_t* rgb, std::span<Rgba8> out);
};

PngRowKernels png_row_kernels(Simd simd);

}  // namespace pinhole
