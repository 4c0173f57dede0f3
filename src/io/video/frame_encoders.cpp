#include "io/video/frame_encoders.hpp"

#include <fmt/core.h>

#include "io/over_white.hpp"
#include "io/png_chunks.hpp"

namespace pinhole {
namespace {

void append_words(Bytes& bytes, std::initializer_list<std::size_t> words) {
  for (const std::size_t word : words) append(bytes, big_endian(word));
}

void append_animation_control(Bytes& file, const VideoFormat& format) {
  constexpr std::size_t kPlayForEver = 0;
  Bytes data;
  append_words(data, {format.frame_count, kPlayForEver});
  append_png_chunk(file, {"acTL", data});
}

void append_frame_control(Bytes& file, const VideoFormat& format, std::size_t sequence_number) {
  constexpr std::array<std::uint8_t, 2> kKeepThenOverwrite{0, 0};
  const std::size_t width = format.size.width;
  const std::size_t height = format.size.height;
  const std::size_t delay = std::size_t{format.rate.seconds} << 16 | format.rate.frames;
  Bytes data;
  append_words(data, {sequence_number, width, height, /*left*/ 0, /*top*/ 0, delay});
  append(data, kKeepThenOverwrite);
  append_png_chunk(file, {"fcTL", data});
}

void lay_over_white(Image& image) {
  if (image.channels() == Channels::rgb) return;
  for (Rgba8& pixel : image.pixels()) pixel = over_white(pixel);
}

/// One of Y, Cb and Cr: `offset` plus R, G and B times weights in units of 2^-16.
template <int kOffset, int kRed, int kGreen, int kBlue>
void append_plane(Bytes& out, std::span<const Rgba8> pixels) {
  const std::size_t end = out.size();
  out.resize(end + pixels.size());
  std::uint8_t* plane = out.data() + end;
  for (const Rgba8 pixel : pixels) {
    *plane++ =
        ((kOffset << 16) + (1 << 15) + kRed * pixel.r + kGreen * pixel.g + kBlue * pixel.b) >> 16;
  }
}

}  // namespace

void encode_apng_frame(const VideoFormat& format, std::size_t index, Image& image, Bytes& out) {
  image.reshape(format.size, format.channels);  // All frames share the first one's header.
  const Bytes still = encode_png(image);
  const std::vector<PngChunk> chunks = split_png(still);
  const PngChunk& header = chunks[0];
  const PngChunk& pixels = chunks[1];
  out.clear();
  // One count runs through the fcTL and fdAT chunks. The first frame's pixels have no number.
  if (index == 0) {
    append(out, as_bytes(kPngSignature));
    append_png_chunk(out, header);
    append_animation_control(out, format);
    append_frame_control(out, format, 0);
    append_png_chunk(out, pixels);
  } else {
    append_frame_control(out, format, 2 * index - 1);
    Bytes data;
    append_words(data, {2 * index});
    append(data, pixels.data);
    append_png_chunk(out, {"fdAT", data});
  }
  if (index + 1 == format.frame_count) append_png_chunk(out, {"IEND", {}});
}

void encode_y4m_frame(const VideoFormat& format, std::size_t index, Image& image, Bytes& out) {
  constexpr std::size_t kRoomForHeaders = 128;
  lay_over_white(image);
  out.clear();
  out.reserve(kRoomForHeaders + 3 * format.size.area());
  if (index == 0) {
    append(out, as_bytes(fmt::format("YUV4MPEG2 W{} H{} F{}:{} Ip A1:1 C444 XCOLORRANGE=LIMITED\n",
                                     format.size.width, format.size.height, format.rate.frames,
                                     format.rate.seconds)));
  }
  append(out, as_bytes("FRAME\n"));
  append_plane<16, 16829, 33039, 6416>(out, image.pixels());
  append_plane<128, -9714, -19070, 28784>(out, image.pixels());
  append_plane<128, 28784, -24103, -4681>(out, image.pixels());
}

void encode_png_frame(const VideoFormat& /*format*/, std::size_t /*index*/, Image& image,
                      Bytes& out) {
  out = encode_png(image);
}

void encode_rgba_frame(const VideoFormat& /*format*/, std::size_t /*index*/, Image& image,
                       Bytes& out) {
  out.clear();
  append(out, {&image.pixels().front().r, image.pixels().size_bytes()});
}

void encode_opaque_frame(const VideoFormat& format, std::size_t index, Image& image, Bytes& out) {
  lay_over_white(image);
  encode_rgba_frame(format, index, image, out);
}

void encode_matted_frame(const VideoFormat& format, std::size_t index, Image& image, Bytes& out) {
  if (image.channels() == Channels::rgba) {
    for (Rgba8& pixel : image.pixels()) {
      pixel = pixel.a == 0 ? Rgba8{255, 255, 255, 0} : over_white(pixel);
    }
  }
  encode_rgba_frame(format, index, image, out);
}

}  // namespace pinhole
