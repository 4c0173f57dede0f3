#include <array>
#include <bit>
#include <cstdlib>
#include <vector>

#include "io/images/bitmaps.hpp"
#include "io/images/byte_reader.hpp"

namespace pinhole {
namespace {

enum class Compression : std::uint32_t { none, runs_8, runs_4, masks, alpha_masks = 6 };

struct BmpHeader {
  std::uint32_t pixels_at = 0;
  Size size;
  bool top_down = false;
  int depth = 0;
  Compression compression = Compression::none;
  std::array<std::uint32_t, 4> masks{};  ///< The bits of red, green, blue and alpha.
  std::vector<Rgba8> palette;

  int row_from_top(int stored) const { return top_down ? stored : size.height - 1 - stored; }
  Rgba8 color(std::size_t index) const {
    if (index >= palette.size()) {
      fail("corrupt BMP: colour {} is not in its palette of {}", index, palette.size());
    }
    return palette[index];
  }
};

constexpr std::size_t kFileHeaderBytes = 14;
constexpr std::size_t kCoreHeaderBytes = 12;  ///< OS/2's, with 16-bit sides and 3-byte colours.
constexpr std::size_t kInfoHeaderBytes = 40;

void check_kind(const BmpHeader& header) {
  const int depth = header.depth;
  switch (header.compression) {
    case Compression::none:
      if (depth == 24 || (depth <= 32 && std::has_single_bit<unsigned>(depth))) return;
      break;
    case Compression::runs_8:
    case Compression::runs_4:
      if (depth == (header.compression == Compression::runs_8 ? 8 : 4)) return;
      break;
    case Compression::masks:
    case Compression::alpha_masks:
      if (depth == 16 || depth == 32) return;
  }
  fail("cannot read a BMP with compression {} and {} bits a pixel",
       static_cast<std::uint32_t>(header.compression), depth);
}

/// `in` stands after the first 40 bytes of the header. The masks follow, within it or after it.
std::array<std::uint32_t, 4> read_masks(ByteReader in, const BmpHeader& header,
                                        std::size_t header_bytes) {
  if (header.compression < Compression::masks) {
    if (header.depth == 16) return {0x7c00, 0x3e0, 0x1f, 0};
    return {0xff0000, 0xff00, 0xff, header.depth == 32 ? 0xff000000 : 0};
  }
  const bool has_alpha = header_bytes >= 56 || header.compression == Compression::alpha_masks;
  return {in.number(4), in.number(4), in.number(4), has_alpha ? in.number(4) : 0};
}

BmpHeader read_bmp_header(std::span<const std::uint8_t> file) {
  ByteReader in(file, "BMP");
  BmpHeader header;
  in.take(10);
  header.pixels_at = in.number(4);
  const std::size_t header_bytes = in.number(4);
  const bool is_core = header_bytes == kCoreHeaderBytes;
  if (!is_core && header_bytes < kInfoHeaderBytes) fail("corrupt BMP: its header is too short");
  const std::int64_t width = static_cast<std::int32_t>(in.number(is_core ? 2 : 4));
  const std::int64_t height = static_cast<std::int32_t>(in.number(is_core ? 2 : 4));
  header.size = checked_image_size(width, std::abs(height));
  header.top_down = height < 0;
  in.take(2);
  header.depth = static_cast<int>(in.number(2));
  std::size_t colors = 0;
  if (!is_core) {
    header.compression = static_cast<Compression>(in.number(4));
    in.take(12);
    colors = in.number(4);
    in.take(4);
  }
  check_kind(header);
  header.masks = read_masks(in, header, header_bytes);
  if (std::ranges::any_of(header.masks,
                          [](std::uint32_t mask) { return std::popcount(mask) > 8; })) {
    fail("cannot read a BMP with more than 8 bits a channel");
  }
  const std::size_t palette_at = kFileHeaderBytes + header_bytes;
  if (header.pixels_at < palette_at) fail("corrupt BMP: its pixels begin within its header");
  if (header.depth > 8) return header;

  const std::size_t color_bytes = is_core ? 3 : 4;
  const std::size_t most = std::size_t{1} << header.depth;
  colors =
      std::min({colors == 0 ? most : colors, most, (header.pixels_at - palette_at) / color_bytes});
  in = {file, "BMP"};
  in.take(palette_at);
  while (header.palette.size() < colors) {
    const std::span<const std::uint8_t> bgr = in.take(color_bytes);
    header.palette.push_back({bgr[2], bgr[1], bgr[0], 255});
  }
  return header;
}

/// Indices are packed from the high bit down.
std::size_t index_at(std::span<const std::uint8_t> bytes, std::size_t x, int depth) {
  const std::size_t bit = x * depth;
  return bytes[bit / 8] >> (8 - depth - bit % 8) & ((1 << depth) - 1);
}

Rgba8 unmasked(std::uint32_t bits, const std::array<std::uint32_t, 4>& masks) {
  const auto channel = [bits](std::uint32_t mask, std::uint8_t absent) {
    if (mask == 0) return absent;
    const int shift = std::countr_zero(mask);
    return scaled_to_8_bits((bits & mask) >> shift, mask >> shift);
  };
  return {channel(masks[0], 0), channel(masks[1], 0), channel(masks[2], 0), channel(masks[3], 255)};
}

Image read_rows(ByteReader in, const BmpHeader& header) {
  const auto [width, height] = header.size;
  const std::size_t row_bytes = (static_cast<std::size_t>(width) * header.depth + 7) / 8;
  const std::size_t padding = -row_bytes % 4;
  const std::size_t pixel_bytes = header.depth / 8;
  in.expect(row_bytes * height);
  Image image(header.size, header.masks[3] != 0 ? Channels::rgba : Channels::rgb);
  for (int stored = 0; stored < height; ++stored) {
    if (stored > 0) in.take(padding);
    const std::span<const std::uint8_t> bytes = in.take(row_bytes);
    const std::span<Rgba8> row = image.row(header.row_from_top(stored));
    for (std::size_t x = 0; x < row.size(); ++x) {
      row[x] =
          header.depth <= 8
              ? header.color(index_at(bytes, x, header.depth))
              : unmasked(little_endian(bytes.subspan(x * pixel_bytes, pixel_bytes)), header.masks);
    }
  }
  if (header.depth == 32 && header.compression == Compression::none) {
    make_opaque_if_alpha_is_unused(image);
  }
  return image;
}

/// Each pair of bytes is a count and the indices to repeat, or a zero and an order. Pixels that are
/// passed over have the first colour.
Image read_runs(ByteReader in, const BmpHeader& header) {
  enum Order : std::uint8_t { kEndRow, kEndImage, kMove };
  Image image(header.size, Channels::rgb, header.color(0));
  std::int64_t x = 0;
  int y = 0;
  const auto put = [&](std::size_t index) {
    if (x < image.width()) image.at(x, header.row_from_top(y)) = header.color(index);
    ++x;
  };
  while (y < image.height()) {
    const std::size_t count = in.number(1);
    const std::span<const std::uint8_t> second = in.take(1);
    if (count > 0) {
      for (std::size_t i = 0; i < count; ++i) {
        put(index_at(second, i % (8 / header.depth), header.depth));
      }
    } else if (second[0] == kEndImage) {
      break;
    } else if (second[0] == kEndRow) {
      x = 0;
      ++y;
    } else if (second[0] == kMove) {
      x += in.number(1);
      y += static_cast<int>(in.number(1));
    } else {
      const std::size_t words = (second[0] * header.depth + 15) / 16;
      const std::span<const std::uint8_t> indices = in.take(2 * words);
      for (std::size_t i = 0; i < second[0]; ++i) put(index_at(indices, i, header.depth));
    }
  }
  return image;
}

}  // namespace

Size bmp_size(std::span<const std::uint8_t> file) {
  return read_bmp_header(file).size;
}

Image decode_bmp(std::span<const std::uint8_t> file) {
  const BmpHeader header = read_bmp_header(file);
  ByteReader in(file, "BMP");
  in.take(header.pixels_at);
  const bool has_runs =
      header.compression == Compression::runs_8 || header.compression == Compression::runs_4;
  return has_runs ? read_runs(in, header) : read_rows(in, header);
}

}  // namespace pinhole
