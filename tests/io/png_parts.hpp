#pragma once

#include <libdeflate.h>

#include <vector>

#include "io/images/png_chunks.hpp"

// For PNGs that are put together chunk by chunk.
namespace pinhole::test {

inline Bytes png_of(const std::vector<PngChunk>& chunks) {
  Bytes file;
  append(file, as_bytes(kPngSignature));
  for (const PngChunk& chunk : chunks) append_png_chunk(file, chunk);
  append_png_chunk(file, {"IEND", {}});
  return file;
}

/// Each in four bytes, big-endian.
inline Bytes numbers(std::initializer_list<std::uint32_t> values) {
  Bytes data;
  for (const std::uint32_t value : values) append(data, big_endian(value));
  return data;
}

inline Bytes header(std::uint32_t width, std::uint32_t height, std::uint8_t depth,
                    std::uint8_t type) {
  Bytes data = numbers({width, height});
  append(data, std::array<std::uint8_t, 5>{depth, type});
  return data;
}

inline Bytes zlib(const std::vector<std::uint8_t>& raw) {
  libdeflate_compressor* compressor = libdeflate_alloc_compressor(1);
  Bytes out(raw.size() + 100);
  out.resize(libdeflate_zlib_compress(compressor, raw.data(), raw.size(), out.data(), out.size()));
  libdeflate_free_compressor(compressor);
  return out;
}

}  // namespace pinhole::test
