#include <libdeflate.h>

#include "fuzzing.hpp"
#include "io/images/image_file.hpp"

namespace pinhole {
namespace {

/// The length of each row in the data of an image, its filter byte left out.
std::vector<int> row_lengths(Size size, int pixel_bits, bool is_interlaced) {
  struct Pass {
    int x, y, step_x, step_y;
  };
  const std::vector<Pass> adam7{{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4},
                                {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};
  std::vector<int> lengths;
  for (const Pass& pass : is_interlaced ? adam7 : std::vector<Pass>{{0, 0, 1, 1}}) {
    const int width = (size.width - pass.x + pass.step_x - 1) / pass.step_x;
    for (int y = pass.y; width > 0 && y < size.height; y += pass.step_y) {
      lengths.push_back((width * pixel_bits + 7) / 8);
    }
  }
  return lengths;
}

/// A fuzzer cannot guess checksums, so they are worked out here. Seven bytes give the size, the
/// format and the lengths of PLTE and tRNS, and the others fill those and the rows.
Bytes png_from_recipe(std::span<const std::uint8_t> recipe) {
  std::size_t taken = 0;
  const auto next = [&] { return recipe[taken++ % recipe.size()]; };
  const auto take = [&](Bytes& bytes, int count) {
    while (count-- > 0) bytes.push_back(next());
  };
  std::array<std::uint8_t, 13> header{};
  const int width = header[3] = next();
  const int height = header[7] = next() % 72;  // Past two of the bands that are unfiltered.
  const int depth = header[8] = 1 << next() % 6;
  const int type = header[9] = next() % 8;
  const bool is_interlaced = (header[12] = next() % 2) != 0;
  Bytes palette, transparency, rows;
  const int palette_length = 3 * next();
  take(transparency, next());
  take(palette, palette_length);
  constexpr std::array kChannels{1, 1, 3, 1, 2, 1, 4, 1};
  for (const int length : row_lengths({width, height}, depth * kChannels[type], is_interlaced)) {
    rows.push_back(next() == 255 ? 5 : next() % 5);
    take(rows, length);
  }
  static libdeflate_compressor* const compressor = libdeflate_alloc_compressor(0);
  Bytes stream(libdeflate_zlib_compress_bound(compressor, rows.size()));
  stream.resize(
      libdeflate_zlib_compress(compressor, rows.data(), rows.size(), stream.data(), stream.size()));

  Bytes file;
  append(file, as_bytes(kPngSignature));
  append_png_chunk(file, {"IHDR", header});
  if (!palette.empty()) append_png_chunk(file, {"PLTE", palette});
  if (!transparency.empty()) append_png_chunk(file, {"tRNS", transparency});
  append_png_chunk(file, {"tEXt", recipe.last(recipe.size() % 8)});
  append_png_chunk(file, {"IDAT", stream});
  append_png_chunk(file, {"IEND", {}});
  return file;
}

/// The file with the checksum of each whole chunk put right.
Bytes with_checksums(std::span<const std::uint8_t> bytes) {
  Bytes file;
  append(file, bytes.first(kPngSignature.size()));
  bytes = bytes.subspan(kPngSignature.size());
  while (bytes.size() >= kPngChunkFraming) {
    const std::size_t length = read_big_endian(bytes.data());
    if (length > bytes.size() - kPngChunkFraming) break;
    append_png_chunk(file, {as_text(bytes.subspan(4, 4)), bytes.subspan(8, length)});
    bytes = bytes.subspan(length + kPngChunkFraming);
  }
  append(file, bytes);
  return file;
}

}  // namespace
}  // namespace pinhole

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace pinhole;
  if (size == 0) return 0;
  const std::span bytes(data, size);
  const Bytes file =
      as_text(bytes).starts_with(kPngSignature) ? with_checksums(bytes) : png_from_recipe(bytes);
  return fuzz::attempt([&] {
    const std::vector<PngChunk> chunks = split_png(file);
    png_text(chunks);
    // An animation sets aside its whole picture, however little of it the frames fill.
    if (is_apng(chunks) && encoded_image_size(file).area() > 1 << 20) return;
    ImageFile image(file);
    for (int frame = 0; frame < image.frames(); ++frame) image.next_frame();
    if (image.has_separate_still()) image.still();
  });
}
