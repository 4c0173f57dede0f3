#pragma once

#include <cstdint>
#include <span>

#include "pinhole/color.hpp"
#include "pinhole/simd.hpp"

namespace pinhole {

/// What a PNG row's bytes have had taken from them (PNG specification, 9.2).
enum class PngFilter : std::uint8_t { none, sub, up, average, paeth };

using CommonPrefix = std::size_t (*)(const std::uint8_t* a, const std::uint8_t* b,
                                     std::size_t limit);

/// They may read and write up to 64 bytes past the end of a row of bytes.
struct PngRowKernels {
  /// Writes row - prediction, keeping 3 or 4 channels.
  void (*subtract)(std::span<const Rgba8> row, const Rgba8* prediction, int channels,
                   std::uint8_t* out);
  /// Roughly how many bits that would compress to.
  std::uint64_t (*estimate_bits)(std::span<const Rgba8> row, const Rgba8* prediction);
  /// How many bytes are equal, up to `limit`.
  CommonPrefix common_prefix;
  void (*add_alpha)(const std::uint8_t* rgb, std::span<Rgba8> out);
};

PngRowKernels png_row_kernels(Simd simd);

}  // namespace pinhole
