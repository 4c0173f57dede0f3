#include "support/libpng.hpp"

#include <algorithm>

#include "io/images/png_chunks.hpp"

namespace pinhole::test {

std::vector<Rgba16> libpng_samples(std::span<const std::uint8_t> file) {
  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  png_set_read_fn(png, &file, [](png_structp from, png_bytep out, std::size_t size) {
    auto& rest = *static_cast<std::span<const std::uint8_t>*>(png_get_io_ptr(from));
    if (size > rest.size()) png_error(from, "truncated");
    std::copy_n(rest.data(), size, out);
    rest = rest.subspan(size);
  });
  png_read_info(png, info);
  png_set_expand_16(png);
  png_set_gray_to_rgb(png);
  png_set_add_alpha(png, 0xffff, PNG_FILLER_AFTER);
  const int passes = png_set_interlace_handling(png);
  png_read_update_info(png, info);
  const std::size_t width = png_get_image_width(png, info);
  std::vector<Rgba16> samples(width * png_get_image_height(png, info));
  for (int pass = 0; pass < passes; ++pass) {
    for (std::size_t at = 0; at < samples.size(); at += width) {
      png_read_row(png, reinterpret_cast<png_bytep>(&samples[at]), nullptr);
    }
  }
  png_read_end(png, nullptr);
  png_destroy_read_struct(&png, &info, nullptr);
  for (Rgba16& pixel : samples) {
    for (std::uint16_t* big : {&pixel.r, &pixel.g, &pixel.b, &pixel.a}) {
      *big = *big << 8 | *big >> 8;
    }
  }
  return samples;
}

Bytes libpng_random_file(Size size, PngKind kind, Random& random) {
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  Bytes file;
  const auto write = [](png_structp to, png_bytep data, std::size_t count) {
    append(*static_cast<Bytes*>(png_get_io_ptr(to)), {data, count});
  };
  png_set_write_fn(png, &file, write, [](png_structp) {});
  png_set_compression_buffer_size(png, 200);
  png_set_IHDR(png, info, size.width, size.height, kind.depth, kind.color_type, kind.interlaced, 0,
               0);
  const auto byte = [&]() -> png_byte { return random.integer(0, 255); };
  std::vector<png_color> palette(1 << std::min(kind.depth, 8));
  for (png_color& color : palette) color = {byte(), byte(), byte()};
  if (kind.color_type == PNG_COLOR_TYPE_PALETTE) {
    png_set_PLTE(png, info, palette.data(), palette.size());
  }
  const png_color_16 black{};
  if (kind.transparency) png_set_tRNS(png, info, &palette[0].red, palette.size() / 2, &black);
  png_set_filter(png, 0, PNG_ALL_FILTERS);
  png_write_info(png, info);

  std::vector<std::vector<png_byte>> rows(size.height);
  std::vector<png_byte> row(png_get_rowbytes(png, info));
  for (auto& each : rows) {
    const int begin = random.integer(0, row.size() - 1);
    const int end = random.integer(begin, row.size());
    const int spread = random.chance(0.5) ? 255 : 3;  // Near values make ties for Paeth.
    std::generate(&row[begin], row.data() + end, [&] { return byte() & spread; });
    each = row;
  }
  for (int pass = png_set_interlace_handling(png); pass > 0; --pass) {
    for (const auto& each : rows) {
      png_write_row(png, each.data());
      // libpng drops most filters for a single row or column.
      if (std::min(size.width, size.height) == 1 || random.chance(0.7)) continue;
      png_set_filter(png, 0, PNG_FILTER_NONE << random.integer(0, 4));
    }
  }
  png_write_end(png, nullptr);
  png_destroy_write_struct(&png, &info);
  return file;
}

}  // namespace pinhole::test
