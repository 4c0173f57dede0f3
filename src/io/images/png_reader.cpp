#include "io/images/png_reader.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <optional>

#include "base/fail.hpp"
#include "io/images/inflater.hpp"
#include "io/images/png_unfilter.hpp"

namespace pinhole {
namespace {

enum class ColorType : std::uint8_t { grey = 0, rgb = 2, palette = 3, grey_alpha = 4, rgba = 6 };

struct Format {
  Size size;
  int depth = 0;
  ColorType type = ColorType::grey;
  int channels = 0;
  bool interlaced = false;
  std::vector<Rgba8> palette;
  std::optional<Rgba16> transparent;  ///< tRNS's colour key, unscaled and with alpha 0.
  bool has_alpha = false;

  std::size_t row_bytes(std::size_t pixels) const { return (pixels * channels * depth + 7) / 8; }
};

Format read_header(std::span<const std::uint8_t> data) {
  if (data.size() != 13) fail("corrupt PNG: its header has {} bytes, not 13", data.size());
  const Size size = checked_image_size(read_big_endian(&data[0]), read_big_endian(&data[4]));
  constexpr std::array<int, 7> kChannels{1, 0, 3, 1, 2, 0, 4};
  constexpr std::array<int, 7> kDepths{
      1 | 2 | 4 | 8 | 16, 0, 8 | 16, 1 | 2 | 4 | 8, 8 | 16, 0, 8 | 16};
  const std::uint8_t depth = data[8];
  const std::uint8_t type = data[9];
  if (type >= kDepths.size() || !std::has_single_bit(depth) || (kDepths[type] & depth) == 0) {
    fail("corrupt PNG: there is no colour type {} with {} bits a sample", type, depth);
  }
  if (data[10] != 0 || data[11] != 0 || data[12] > 1) {
    fail("corrupt PNG: unknown compression, filter or interlace method");
  }
  return {.size = size,
          .depth = depth,
          .type = static_cast<ColorType>(type),
          .channels = kChannels[type],
          .interlaced = data[12] == 1,
          .has_alpha = kChannels[type] % 2 == 0};
}

/// Samples are packed from the high bit down.
std::uint16_t sample_at(const std::uint8_t* row, std::size_t index, int depth) {
  if (depth == 16) return row[2 * index] << 8 | row[2 * index + 1];
  const std::size_t bit = index * depth;
  return row[bit / 8] >> (8 - depth - bit % 8) & ((1 << depth) - 1);
}

void read_transparency(std::span<const std::uint8_t> data, Format& format) {
  if (format.has_alpha) return;
  format.has_alpha = true;
  const bool indexed = format.type == ColorType::palette;
  if (indexed ? data.size() > format.palette.size() : data.size() != 2U * format.channels) {
    fail("corrupt PNG: its tRNS chunk does not fit its colours");
  }
  if (indexed) {
    for (std::size_t i = 0; i < data.size(); ++i) format.palette[i].a = data[i];
    return;
  }
  const auto key = [&](int channel) -> std::uint16_t {
    return sample_at(data.data(), channel % format.channels, 16) & ((1 << format.depth) - 1);
  };
  format.transparent = Rgba16{key(0), key(1), key(2), 0};
}

Format read_format(std::span<const PngChunk> chunks) {
  Format format = read_header(chunks.front().data);
  for (const auto& [type, data] : chunks.subspan(1)) {
    const bool is_critical = (type[0] & 0x20) == 0;
    if (type == "PLTE") {
      if (data.size() % 3 != 0 || data.size() > 3 * 256 || !format.palette.empty()) {
        fail("corrupt PNG: bad palette");
      }
      for (std::size_t i = 0; i < data.size(); i += 3) {
        format.palette.push_back({data[i], data[i + 1], data[i + 2], 255});
      }
    } else if (type == "tRNS") {
      read_transparency(data, format);
    } else if (is_critical && type != "IDAT" && type != "IEND") {
      fail("corrupt PNG: unexpected {} chunk", type);
    }
  }
  return format;
}

/// The pixels (x + i · step_x, y + j · step_y), stored as a small image of their own.
struct Pass {
  int x, y, step_x, step_y;

  Size size(Size whole) const {
    const int width = (whole.width - x + step_x - 1) / step_x;
    return {width, width == 0 ? 0 : (whole.height - y + step_y - 1) / step_y};
  }
};

std::span<const Pass> passes(const Format& format) {
  static constexpr std::array<Pass, 1> kPlain{{{0, 0, 1, 1}}};
  static constexpr std::array<Pass, 7> kAdam7{{{0, 0, 8, 8},
                                               {4, 0, 8, 8},
                                               {0, 4, 4, 8},
                                               {2, 0, 4, 4},
                                               {0, 2, 2, 4},
                                               {1, 0, 2, 2},
                                               {0, 1, 1, 2}}};
  return format.interlaced ? std::span<const Pass>(kAdam7) : kPlain;
}

/// Touching new memory costs more than unfiltering, so one block serves three times. It starts with
/// the zlib stream and ends with the filtered rows and their padding; then the pixels fill it from
/// the start. They never overtake the rows still to be read, since both advance evenly and the rows
/// end no sooner. Interlaced pixels come in another order, so there the two lie apart.
struct Room {
  Room(std::span<const PngChunk> chunks, const Format& format) {
    for (const Pass& pass : passes(format)) {
      const Size part = pass.size(format.size);
      rows_size += (1 + format.row_bytes(part.width)) * part.height;
    }
    for (const PngChunk& chunk : chunks) {
      stream_size += chunk.type == "IDAT" ? chunk.data.size() : 0;
    }
    constexpr std::size_t kBestDeflateRatio = 1032;
    if (rows_size > stream_size * kBestDeflateRatio) {
      fail("corrupt PNG: {} bytes of image data cannot hold {}x{} pixels", stream_size,
           format.size.width, format.size.height);
    }
    const std::size_t pixels_size = format.size.area() * sizeof(Rgba8);
    const std::size_t shared = format.interlaced ? 0 : std::min(pixels_size, rows_size);
    rows_offset = std::max(stream_size, pixels_size - shared);
    pixels.resize((rows_offset + rows_size + FilteredRows::kPadding) / sizeof(Rgba8) + 1);
  }

  std::uint8_t* stream() { return reinterpret_cast<std::uint8_t*>(pixels.data()); }
  std::uint8_t* rows() { return stream() + rows_offset; }

  Buffer<Rgba8> pixels;
  std::size_t stream_size = 0;
  std::size_t rows_offset = 0;
  std::size_t rows_size = 0;
};

void inflate_rows(std::span<const PngChunk> chunks, Size size, Room& room) {
  std::uint8_t* end = room.stream();
  for (const PngChunk& chunk : chunks) {
    if (chunk.type == "IDAT") end = std::ranges::copy(chunk.data, end).out;
  }
  const Inflater inflater = make_inflater();
  const libdeflate_result result = libdeflate_zlib_decompress(
      inflater.get(), room.stream(), room.stream_size, room.rows(), room.rows_size, nullptr);
  if (result == LIBDEFLATE_BAD_DATA) fail("corrupt PNG: its image data does not decompress");
  if (result != LIBDEFLATE_SUCCESS) {
    fail("corrupt PNG: its image data is not that of {}x{} pixels", size.width, size.height);
  }
  std::fill_n(room.rows() + room.rows_size, FilteredRows::kPadding, 0);
}

/// Any pixel but a palette's, scaled to 16 bits.
Rgba16 deep_pixel(const Format& format, const std::uint8_t* row, std::size_t x) {
  const auto sample = [&](int i) { return sample_at(row, x * format.channels + i, format.depth); };
  const int full = (1 << format.depth) - 1;
  const int spread = format.channels < 3 ? 0 : 1;
  Rgba16 stored{sample(0), sample(spread), sample(2 * spread), 0};
  stored.a = format.channels % 2 == 0       ? sample(format.channels - 1)
             : stored == format.transparent ? 0
                                            : full;
  const auto scaled = [scale = 0xffff / full](int value) -> std::uint16_t { return value * scale; };
  return {scaled(stored.r), scaled(stored.g), scaled(stored.b), scaled(stored.a)};
}

Rgba8 rounded(Rgba16 pixel) {
  const auto round = [](int value) -> std::uint8_t { return (value + 128) / 257; };
  return {round(pixel.r), round(pixel.g), round(pixel.b), round(pixel.a)};
}

/// Where the pixels go.
struct Decoded {
  std::span<Rgba8> pixels;
  std::span<Rgba16> deep;
};

void store_row(const Format& format, const std::uint8_t* row, const Pass& pass, std::size_t y,
               const PngRowKernels& kernels, const Decoded& out) {
  const std::span<Rgba8> pixels = out.pixels.subspan(y * format.size.width, format.size.width);
  if (format.depth == 8 && format.channels >= 3 && pass.step_x == 1 && !format.transparent) {
    if (format.channels == 3) return kernels.add_alpha(row, pixels);
    std::memcpy(pixels.data(), row, pixels.size_bytes());
    return;
  }
  for (std::size_t i = 0, x = pass.x; x < pixels.size(); ++i, x += pass.step_x) {
    if (format.type == ColorType::palette) {
      const std::size_t index = sample_at(row, i, format.depth);
      if (index >= format.palette.size()) {
        fail("corrupt PNG: colour {} is not in its palette of {}", index, format.palette.size());
      }
      pixels[x] = format.palette[index];
    } else {
      const Rgba16 pixel = deep_pixel(format, row, i);
      pixels[x] = rounded(pixel);
      if (format.depth == 16) out.deep[y * pixels.size() + x] = pixel;
    }
  }
}

/// Returns the end of the pass's rows, which begin at `next`.
const std::uint8_t* read_pass(const Format& format, const Pass& pass, const std::uint8_t* next,
                              Simd simd, const Decoded& out) {
  const PngRowKernels kernels = png_row_kernels(simd);
  const Size size = pass.size(format.size);
  FilteredRows rows{next, 0, format.row_bytes(size.width), format.row_bytes(1)};
  // The row above, and then those being unfiltered.
  Bytes plain((1 + FilteredRows::kMost) * rows.out_stride());
  std::fill_n(plain.begin(), rows.out_stride(), 0);
  const auto plain_row = [&](std::size_t k) {
    return &plain[k * rows.out_stride() + FilteredRows::kPadding];
  };
  for (int j = 0; j < size.height; rows.first += rows.count * (1 + rows.row_bytes)) {
    rows.count = std::min<std::size_t>(FilteredRows::kMost, size.height - j);
    for (std::size_t k = 0; k < rows.count; ++k) {
      if (rows.filter(k) > PngFilter::paeth) {
        fail("corrupt PNG: there is no row filter {}", static_cast<int>(rows.filter(k)));
      }
    }
    unfilter_rows(rows, plain_row(0), plain_row(1), simd);
    for (std::size_t k = 1; k <= rows.count; ++k, ++j) {
      store_row(format, plain_row(k), pass, pass.y + j * pass.step_y, kernels, out);
    }
    std::memcpy(plain_row(0), plain_row(rows.count), rows.row_bytes);
  }
  return rows.first;
}

}  // namespace

Size png_size(std::span<const std::uint8_t> file) {
  constexpr std::size_t kHeaderAt = kPngSignature.size() + 8;
  constexpr std::size_t kHeaderBytes = 13;
  check_png_signature(file);
  if (file.size() < kHeaderAt + kHeaderBytes) fail("truncated PNG: it ends within its header");
  return read_header(file.subspan(kHeaderAt, kHeaderBytes)).size;
}

Size png_size(const PngChunk& header) {
  return read_header(header.data).size;
}

StoredImage decode_png(std::span<const PngChunk> chunks, Simd simd) {
  const Format format = read_format(chunks);
  Room room(chunks, format);
  inflate_rows(chunks, format.size, room);

  Buffer<Rgba16> deep(format.depth == 16 ? format.size.area() : 0);
  const std::uint8_t* next = room.rows();
  for (const Pass& pass : passes(format)) {
    next = read_pass(format, pass, next, simd, {room.pixels, deep});
  }
  const Channels channels = format.has_alpha ? Channels::rgba : Channels::rgb;
  return {Image(format.size, channels, std::move(room.pixels)), std::move(deep)};
}

}  // namespace pinhole
