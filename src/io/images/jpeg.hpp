#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "os/file.hpp"
#include "pinhole/image.hpp"

namespace pinhole {

namespace jpeg_marker {
inline constexpr std::uint8_t kBaselineFrame = 0xc0;
inline constexpr std::uint8_t kExtendedFrame = 0xc1;
inline constexpr std::uint8_t kProgressiveFrame = 0xc2;
inline constexpr std::uint8_t kHuffmanTables = 0xc4;
inline constexpr std::uint8_t kFirstRestart = 0xd0;
inline constexpr std::uint8_t kStart = 0xd8;
inline constexpr std::uint8_t kEnd = 0xd9;
inline constexpr std::uint8_t kScan = 0xda;
inline constexpr std::uint8_t kQuantisation = 0xdb;
inline constexpr std::uint8_t kRestartInterval = 0xdd;
inline constexpr std::uint8_t kJfif = 0xe0;
inline constexpr std::uint8_t kExif = 0xe1;
inline constexpr std::uint8_t kIccProfile = 0xe2;
inline constexpr std::uint8_t kAdobe = 0xee;

constexpr bool has_length(std::uint8_t marker) {
  return marker > 1 && marker != 0xff && (marker < kFirstRestart || marker > kEnd);
}
constexpr bool is_huffman_frame(std::uint8_t marker) {
  return marker >= kBaselineFrame && marker <= kProgressiveFrame;
}
}  // namespace jpeg_marker

/// A scan of a few bytes can make a decoder go over the whole image. Real files have about ten.
inline constexpr int kMostJpegScans = 100;

/// A view into a file's bytes.
struct JpegSegment {
  std::uint8_t marker;
  std::span<const std::uint8_t> data;
};

/// The whole segments before the first scan.
std::vector<JpegSegment> jpeg_segments(std::span<const std::uint8_t> file);
void append_jpeg_segment(Bytes& file, const JpegSegment& segment);
Size jpeg_size(std::span<const std::uint8_t> file);

/// Reads all of the coded data, and fails where decode_jpeg_turbo would.
void check_jpeg(std::span<const std::uint8_t> file);
Image decode_jpeg_turbo(std::span<const std::uint8_t> file);
Image decode_jpeg_stb(std::span<const std::uint8_t> file);

}  // namespace pinhole
