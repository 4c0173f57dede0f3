#include "io/indexed_png.hpp"

#include "io/png_chunks.hpp"
#include "io/png_compress.hpp"

namespace pinhole {

Bytes encode_indexed_png(const IndexedImage& image) {
  constexpr std::array<std::uint8_t, 5> kEightBitIndices{8, 3, 0, 0, 0};
  Bytes header;
  append(header, big_endian(image.size().width));
  append(header, big_endian(image.size().height));
  append(header, kEightBitIndices);
  Bytes palette;
  for (const Rgba8 color : image.palette()) append(palette, std::array{color.r, color.g, color.b});
  Bytes stream(png_stream_room(image));
  stream.resize(compress_png_rows(image, best_simd(), stream.data()));

  const std::array<PngChunk, 4> chunks{
      {{"IHDR", header}, {"PLTE", palette}, {"IDAT", stream}, {"IEND", {}}}};
  Bytes file;
  file.reserve(kPngSignature.size() + chunks.size() * kPngChunkFraming + header.size() +
               palette.size() + stream.size());
  append(file, as_bytes(kPngSignature));
  for (const PngChunk& chunk : chunks) append_png_chunk(file, chunk);
  return file;
}

}  // namespace pinhole
