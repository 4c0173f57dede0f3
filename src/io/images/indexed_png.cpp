#include "io/images/indexed_png.hpp"

#include "base/fail.hpp"
#include "io/images/png_chunks.hpp"
#include "io/images/png_compress.hpp"

namespace pinhole {
namespace {

/// As IHDR has them.
struct SampleFormat {
  std::uint8_t depth;
  std::uint8_t color_type;
};
constexpr SampleFormat kIndices{8, 3};
constexpr SampleFormat kGrey16{16, 0};
constexpr SampleFormat kRgba16{16, 6};

Bytes encode_packed(Size size, SampleFormat format, const PngRows& rows,
                    std::span<const std::uint8_t> palette, std::span<const PngText> text) {
  Bytes header;
  append(header, big_endian(size.width));
  append(header, big_endian(size.height));
  append(header, std::array<std::uint8_t, 5>{format.depth, format.color_type});
  Bytes stream(png_stream_room(rows));
  stream.resize(compress_png_rows(rows, best_simd(), stream.data()));

  const Bytes text_chunks = png_text_chunks(text);
  Bytes file;
  file.reserve(kPngSignature.size() + 4 * kPngChunkFraming + header.size() + palette.size() +
               stream.size() + text_chunks.size());
  append(file, as_bytes(kPngSignature));
  append_png_chunk(file, {"IHDR", header});
  if (!palette.empty()) append_png_chunk(file, {"PLTE", palette});
  append_png_chunk(file, {"IDAT", stream});
  append(file, text_chunks);
  append_png_chunk(file, {"IEND", {}});
  return file;
}

Bytes encode_deep(Size size, SampleFormat format, std::span<const std::uint16_t> samples,
                  std::span<const PngText> text) {
  const int per_row = static_cast<int>(samples.size() / size.height);
  Image quads({(per_row + 1) / 2, size.height}, Channels::rgba);
  for (int y = 0; y < size.height; ++y) {
    quads.row(y).back() = {};
    auto* out = reinterpret_cast<std::uint8_t*>(quads.row(y).data());
    for (const std::uint16_t sample : samples.subspan(std::size_t{1} * y * per_row, per_row)) {
      *out++ = sample >> 8;
      *out++ = sample & 0xff;
    }
  }
  return encode_packed(size, format, {quads, 2 * per_row}, {}, text);
}

}  // namespace

Bytes encode_indexed_png(const IndexedImage& image, std::span<const PngText> text) {
  Bytes palette;
  for (const Rgba8 color : image.palette()) append(palette, std::array{color.r, color.g, color.b});
  return encode_packed(image.size(), kIndices, {image.quads(), image.size().width}, palette, text);
}

Bytes encode_grey16_png(Size size, std::span<const std::uint16_t> samples,
                        std::span<const PngText> text) {
  if (samples.size() != checked_image_size(size.width, size.height).area()) {
    fail("{} samples are not an image of {}x{}", samples.size(), size.width, size.height);
  }
  return encode_deep(size, kGrey16, samples, text);
}

Bytes encode_stored_png(ComparedImage stored) {
  if (stored.deep.empty()) return encode_png(stored.image);
  const auto* samples = reinterpret_cast<const std::uint16_t*>(stored.deep.data());
  return encode_deep(stored.image.size(), kRgba16, {samples, 4 * stored.deep.size()}, {});
}

}  // namespace pinhole
