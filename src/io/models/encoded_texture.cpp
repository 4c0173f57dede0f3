#include "io/models/encoded_texture.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "base/fail.hpp"
#include "io/images/image_format.hpp"
#include "io/images/jpeg.hpp"
#include "io/images/png_chunks.hpp"

namespace pinhole {
namespace {

/// The channels of a PNG whose checksums are right, or of an everyday JPEG that has its end.
std::optional<Channels> channels_if_whole(std::span<const std::uint8_t> file) {
  const ImageFormat format = image_format(file);
  if (format == ImageFormat::png) {
    constexpr std::size_t kColorType = 9;
    constexpr int kHasAlpha = 4;
    const std::vector<PngChunk> chunks = split_png(file);
    const bool has_alpha = (chunks.front().data[kColorType] & kHasAlpha) != 0 ||
                           std::ranges::count(chunks, "tRNS", &PngChunk::type) > 0;
    return has_alpha ? Channels::rgba : Channels::rgb;
  }
  constexpr std::size_t kMostPadding = 16;
  constexpr std::array<std::uint8_t, 2> kEnd{0xff, jpeg_marker::kEnd};
  const auto is_everyday_frame = [](const JpegSegment& segment) {
    return jpeg_marker::is_huffman_frame(segment.marker) && !segment.data.empty() &&
           segment.data.front() == 8;
  };
  const auto tail = file.last(std::min(file.size(), kMostPadding));
  if (format != ImageFormat::jpeg || std::ranges::none_of(jpeg_segments(file), is_everyday_frame) ||
      std::search(tail.begin(), tail.end(), kEnd.begin(), kEnd.end()) == tail.end()) {
    return std::nullopt;
  }
  return Channels::rgb;
}

}  // namespace

Size encoded_texture_size(const std::string& name, std::span<const std::uint8_t> file) {
  const Size size = naming(name, [&] { return encoded_image_size(file); });
  if (std::max(size.width, size.height) > kMaxImageSide) {
    fail("{}: a side of a texture is at most {} pixels", name, kMaxImageSide);
  }
  return size;
}

std::shared_ptr<const Texture> encoded_texture(const std::string& name,
                                               std::span<const std::uint8_t> file,
                                               JpegDecoder jpeg) {
  constexpr std::size_t kSmallTexels = 1 << 20;
  const Size size = encoded_texture_size(name, file);
  return naming(name, [&] {
    const std::optional<Channels> channels =
        size.area() > kSmallTexels ? channels_if_whole(file) : std::nullopt;
    if (!channels) return std::make_shared<const Texture>(decode_image(file, jpeg));
    return std::make_shared<const Texture>(
        size, *channels, [name, jpeg, bytes = Bytes(file.begin(), file.end())] {
          return naming("texture " + name, [&] { return decode_image(bytes, jpeg); });
        });
  });
}

}  // namespace pinhole
