#pragma once

#include "pinhole/image.hpp"
#include "pinhole/simd.hpp"

namespace pinhole {

inline int stored_channels(const Image& image) {
  return image.channels() == Channels::rgba ? 4 : 3;
}

/// The rows of a PNG. Any but 8-bit colours are packed: their bytes go four at a time, as if they
/// were the channels of a pixel.
struct PngRows {
  PngRows(const Image& image) : pixels(image), bytes(image.width() * stored_channels(image)) {}
  PngRows(const Image& quads, int row_bytes) : pixels(quads), bytes(row_bytes), is_packed(true) {}

  const Image& pixels;
  int bytes;  ///< In each.
  bool is_packed = false;
};

/// The room that `compress_png_rows` needs: a little more than the rows uncompressed.
std::size_t png_stream_room(const PngRows& rows);

/// Writes the zlib stream of a PNG's IDAT chunk and returns its size. Bands of rows are compressed
/// in parallel. They are cut by size alone, so the bytes are the same on every machine.
std::size_t compress_png_rows(const PngRows& rows, Simd simd, std::uint8_t* out);

}  // namespace pinhole
