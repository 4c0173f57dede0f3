#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "os/file.hpp"
#include "pinhole/image_io.hpp"

namespace pinhole {

inline constexpr std::string_view kPngSignature = "\x89PNG\r\n\x1a\n";
/// Four bytes each of length, type and checksum.
inline constexpr std::size_t kPngChunkFraming = 12;
/// Room for the largest image, 16-bit RGBA, stored without compression.
inline constexpr std::uint64_t kMaxImageFileBytes = std::uint64_t{3} << 30;

/// A view into a file's bytes.
struct PngChunk {
  std::string_view type;
  std::span<const std::uint8_t> data;
};

/// Throws Error unless the bytes begin as a PNG does.
void check_png_signature(std::span<const std::uint8_t> bytes);

/// The chunks from IHDR to IEND. Throws Error unless they are whole and their checksums right.
/// `encode_png` gives IHDR, one IDAT, any tEXt, and IEND.
std::vector<PngChunk> split_png(std::span<const std::uint8_t> file);

/// Adds the chunk's length, type, data and checksum.
void append_png_chunk(Bytes& file, const PngChunk& chunk);

Bytes png_text_chunks(std::span<const PngText> text);
std::vector<PngText> png_text(std::span<const PngChunk> chunks);

inline std::uint32_t read_big_endian(const std::uint8_t* bytes) {
  return std::uint32_t{bytes[0]} << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
}

inline std::array<std::uint8_t, 4> big_endian(std::uint32_t value) {
  return {static_cast<std::uint8_t>(value >> 24), static_cast<std::uint8_t>(value >> 16),
          static_cast<std::uint8_t>(value >> 8), static_cast<std::uint8_t>(value)};
}

}  // namespace pinhole
