#include "io/video/frame_encoders.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/images/over_white.hpp"
#include "io/images/png_chunks.hpp"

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

/// BT.601: Y runs from 16 to 235, and Cb and Cr from 16 to 240. The halves round to nearest.
void convert_to_planes(std::span<const Rgba8> pixels, std::uint8_t* __restrict y,
                       std::uint8_t* __restrict cb, std::uint8_t* __restrict cr) {
  for (const Rgba8& pixel : pixels) {
    const float red = pixel.r;
    const float green = pixel.g;
    const float blue = pixel.b;
    *y++ = static_cast<int>(16.5F + 0.256788F * red + 0.504129F * green + 0.097906F * blue);
    *cb++ = static_cast<int>(128.5F - 0.148223F * red - 0.290993F * green + 0.439216F * blue);
    *cr++ = static_cast<int>(128.5F + 0.439216F * red - 0.367788F * green - 0.071427F * blue);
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
  lay_over_white(image);
  out.clear();
  if (index == 0) {
    append(out, as_bytes(fmt::format("YUV4MPEG2 W{} H{} F{}:{} Ip A1:1 C444 XCOLORRANGE=LIMITED\n",
                                     format.size.width, format.size.height, format.rate.frames,
                                     format.rate.seconds)));
  }
  append(out, as_bytes("FRAME\n"));
  const std::size_t area = format.size.area();
  out.resize(out.size() + 3 * area);
  std::uint8_t* planes = out.data() + out.size() - 3 * area;
  convert_to_planes(image.pixels(), planes, planes + area, planes + 2 * area);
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
  constexpr Rgba8 kClear{255, 255, 255, 0};
  const std::span<Rgba8> pixels = image.pixels();
  for (Rgba8& pixel : pixels) pixel = pixel.a == 0 ? kClear : over_white(pixel);
  // ffmpeg would leave a frame with no clear pixel standing behind those that follow.
  if (std::ranges::find(pixels, kClear) == pixels.end()) pixels.back() = kClear;
  encode_rgba_frame(format, index, image, out);
}

}  // namespace pinhole
