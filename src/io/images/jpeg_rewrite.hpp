#pragma once

#include <vector>

#include "io/images/jpeg_scan.hpp"

// Coefficients are put together as a sequential JPEG, so that all pixels come from libjpeg.
namespace pinhole {

/// The same run of units in each of some strips.
struct JpegSelection {
  std::vector<std::size_t> strips;
  std::size_t left = 0;
  std::size_t right = 0;  ///< One past the last.
};

/// `size` is that of the pixels which the selection holds.
Bytes sequential_jpeg(const JpegSelection& selection, Size size, const JpegLayout& layout,
                      const JpegCoefficients& coefficients);

/// The pixels of `decode_jpeg_turbo`, but sooner for a progressive file.
Image decode_jpeg_rewritten(std::span<const std::uint8_t> file);

}  // namespace pinhole
