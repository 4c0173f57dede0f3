#include <vector>

#include "io/images/bitmaps.hpp"
#include "io/images/byte_reader.hpp"

namespace pinhole {
namespace {

constexpr std::size_t kTgaHeaderBytes = 18;

enum class Kind : std::uint8_t { palette = 1, color = 2, grey = 3 };

struct TgaHeader {
  explicit TgaHeader(std::span<const std::uint8_t> bytes)
      : id_bytes(bytes[0]),
        palette_type(bytes[1]),
        kind(static_cast<Kind>(bytes[2] & ~8)),
        has_runs((bytes[2] & 8) != 0),
        first_index(little_endian(bytes.subspan(3, 2))),
        colors(palette_type == 0 ? 0 : little_endian(bytes.subspan(5, 2))),
        palette_depth(bytes[7]),
        width(little_endian(bytes.subspan(12, 2))),
        height(little_endian(bytes.subspan(14, 2))),
        depth(bytes[16]),
        alpha_bits(bytes[17] & 15),
        from_right((bytes[17] & 16) != 0),
        from_top((bytes[17] & 32) != 0) {}

  std::size_t id_bytes;
  int palette_type;
  Kind kind;
  bool has_runs;
  std::size_t first_index;
  std::size_t colors;
  int palette_depth;
  std::uint32_t width;
  std::uint32_t height;
  int depth;
  int alpha_bits;
  bool from_right;
  bool from_top;
};

bool is_color_depth(int depth) {
  return depth == 15 || depth == 16 || depth == 24 || depth == 32;
}

/// Two bytes hold 5 bits each of blue, green and red from the lowest up, and one of alpha.
Rgba8 color_of(std::span<const std::uint8_t> bytes, bool has_alpha) {
  if (bytes.size() > 2) {
    return {bytes[2], bytes[1], bytes[0], bytes.size() == 4 ? bytes[3] : std::uint8_t{255}};
  }
  const std::uint32_t bits = little_endian(bytes);
  const auto channel = [bits](int shift) { return scaled_to_8_bits(bits >> shift & 31, 31); };
  return {channel(10), channel(5), channel(0), scaled_to_8_bits(has_alpha ? bits >> 15 : 1, 1)};
}

class PixelReader {
 public:
  /// `in` stands at the palette.
  PixelReader(const TgaHeader& header, ByteReader& in) : header_(header), in_(in) {
    const int color_depth = header.kind == Kind::palette ? header.palette_depth : header.depth;
    has_alpha_ = color_depth == 32 ||
                 (color_depth == 16 && (header.kind == Kind::grey || header.alpha_bits > 0));
    const std::size_t color_bytes = (header.palette_depth + 7) / 8;
    for (std::size_t index = 0; index < header.colors; ++index) {
      const std::span<const std::uint8_t> bytes = in.take(color_bytes);
      if (header.kind == Kind::palette) palette_.push_back(color_of(bytes, has_alpha_));
    }
  }

  bool has_alpha() const { return has_alpha_; }
  std::size_t pixel_bytes() const { return (header_.depth + 7) / 8; }

  Rgba8 next() {
    const std::span<const std::uint8_t> bytes = in_.take(pixel_bytes());
    if (header_.kind == Kind::color) return color_of(bytes, has_alpha_);
    if (header_.kind == Kind::grey) {
      return {bytes[0], bytes[0], bytes[0], has_alpha_ ? bytes[1] : std::uint8_t{255}};
    }
    const std::size_t index = little_endian(bytes) - header_.first_index;
    if (index >= palette_.size()) fail("corrupt TGA: a colour is not in its palette");
    return palette_[index];
  }

 private:
  const TgaHeader& header_;
  ByteReader& in_;
  bool has_alpha_ = false;
  std::vector<Rgba8> palette_;
};

constexpr std::size_t kLongestRun = 128;

/// A packet begins with its length less one. If the high bit is set, one pixel repeats.
void read_packets(ByteReader& in, PixelReader& pixels, std::span<Rgba8> out) {
  while (!out.empty()) {
    const std::size_t lead = in.number(1);
    const std::span<Rgba8> run = out.first(std::min(lead % kLongestRun + 1, out.size()));
    if (lead >= kLongestRun) {
      std::ranges::fill(run, pixels.next());
    } else {
      for (Rgba8& pixel : run) pixel = pixels.next();
    }
    out = out.subspan(run.size());
  }
}

}  // namespace

bool is_tga(std::span<const std::uint8_t> file) {
  if (file.size() < kTgaHeaderBytes) return false;
  const TgaHeader header(file);
  if (header.palette_type > 1 || header.width == 0 || header.height == 0) return false;
  if (header.kind == Kind::color) return is_color_depth(header.depth);
  if (header.depth != 8 && header.depth != 16) return false;
  return header.kind == Kind::grey ||
         (header.kind == Kind::palette && is_color_depth(header.palette_depth));
}

Size tga_size(std::span<const std::uint8_t> file) {
  const TgaHeader header(file);
  return checked_image_size(header.width, header.height);
}

Image decode_tga(std::span<const std::uint8_t> file) {
  const TgaHeader header(file);
  const Size size = tga_size(file);
  ByteReader in(file, "TGA");
  in.take(kTgaHeaderBytes + header.id_bytes);
  PixelReader pixels(header, in);
  in.expect(size.area() / (header.has_runs ? kLongestRun : 1) * pixels.pixel_bytes());
  Image image(size, pixels.has_alpha() ? Channels::rgba : Channels::rgb);
  if (header.has_runs) {
    read_packets(in, pixels, image.pixels());
  } else {
    for (Rgba8& pixel : image.pixels()) pixel = pixels.next();
  }
  // Reversing all the pixels turns the image over both ways.
  if (!header.from_top) std::ranges::reverse(image.pixels());
  if (header.from_right == header.from_top) {
    for (int y = 0; y < size.height; ++y) std::ranges::reverse(image.row(y));
  }
  if (pixels.has_alpha() && header.alpha_bits < 8) make_opaque_if_alpha_is_unused(image);
  return image;
}

}  // namespace pinhole
