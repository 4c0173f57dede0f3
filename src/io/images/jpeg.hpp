#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "pinhole/image.hpp"

namespace pinhole {

/// A view into a file's bytes.
struct JpegSegment {
  std::uint8_t marker;
  std::span<const std::uint8_t> data;
};

/// The whole segments before the first scan.
std::vector<JpegSegment> jpeg_segments(std::span<const std::uint8_t> file);
Size jpeg_size(std::span<const std::uint8_t> file);

Image decode_jpeg_turbo(std::span<const std::uint8_t> file);
Image decode_jpeg_stb(std::span<const std::uint8_t> file);

}  // namespace pinhole
