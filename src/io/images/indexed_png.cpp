#include "io/images/indexed_png.hpp"

#include "io/images/png_chunks.hpp"
#include "io/images/png_compress.hpp"

namespace pinhole {

Bytes encode_indexed_png(const IndexedImage& image, std::span<const PngText> text) {
  constexpr std::array<std::uint8_t, 5> kEightBitIndices{8, 3, 0, 0, 0};
  Bytes header;
  append(header, big_endian(image.size().width));
  append(header, big_endian(image.size().height));
  append(header, kEightBitIndices);
  Bytes palette;
  for (const Rgba8 color : image.palette()) append(palette, std::array{color.r, color.g, color.b});
  Bytes stream(png_stream_room(image));
  stream.resize(compress_png_rows(image, best_simd(), stream.data()));

  const Bytes text_chunks = png_text_chunks(text);
  Bytes file;
  file.reserve(kPngSignature.size() + 4 * kPngChunkFraming + header.size() + palette.size() +
               stream.size() + text_chunks.size());
  append(file, as_bytes(kPngSignature));
  append_png_chunk(file, {"IHDR", header});
  append_png_chunk(file, {"PLTE", palette});
  append_png_chunk(file, {"IDAT", stream});
  append(file, text_chunks);
  append_png_chunk(file, {"IEND", {}});
  return file;
}

}  // namespace pinhole
