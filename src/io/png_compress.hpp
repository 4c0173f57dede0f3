#pragma once

#include "io/file.hpp"
#include "pinhole/image.hpp"
#include "pinhole/simd.hpp"

namespace pinhole {

inline int stored_channels(const Image& image) {
  return image.channels() == Channels::rgba ? 4 : 3;
}

/// The room that `compress_png_rows` needs: a little more than the rows uncompressed.
std::size_t png_stream_room(const Image& image);

/// Writes the zlib stream of a PNG's IDAT chunk and returns its size. Bands of rows are compressed
/// in parallel. They are cut by size alone, so the bytes are the same on every machine.
std::size_t compress_png_rows(const Image& image, Simd simd, std::uint8_t* out);

}  // namespace pinhole
