#include <climits>
#include <cstring>
#include <memory>

#include "base/fail.hpp"
#include "io/images/png_reader.hpp"
#include "pinhole/image_io.hpp"

#define STB_IMAGE_STATIC
#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_JPEG
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb_image.h>

namespace pinhole {
namespace {

/// stb's vector code is written to give the same samples as its plain code.
Image decode_jpeg(std::span<const std::uint8_t> bytes) {
  if (bytes.size() > INT_MAX) fail("the JPEG has {} bytes; the limit is {}", bytes.size(), INT_MAX);
  const int length = bytes.size();
  Size size;
  if (stbi_info_from_memory(bytes.data(), length, &size.width, &size.height, nullptr) == 0) {
    fail("corrupt JPEG, or of a kind other than 8-bit baseline or progressive");
  }
  Image image(size, Channels::rgb);
  const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> pixels(
      stbi_load_from_memory(bytes.data(), length, &size.width, &size.height, nullptr, 4),
      &stbi_image_free);
  if (!pixels) fail("corrupt or truncated JPEG: {}", stbi_failure_reason());
  std::memcpy(image.pixels().data(), pixels.get(), image.pixels().size_bytes());
  return image;
}

StoredImage decode_stored(std::span<const std::uint8_t> bytes, std::vector<PngText>* text) {
  const std::vector<PngChunk> chunks = split_png(bytes);
  if (text != nullptr) *text = png_text(chunks);
  return decode_png(chunks);
}

/// Puts the path before any complaint about the contents.
template <class Parse>
auto parse_image_file(const std::filesystem::path& path, Parse parse) {
  const Bytes bytes = read_file(path, kMaxImageFileBytes);
  return naming(path.string(), [&] { return parse(bytes); });
}

}  // namespace

Image decode_image(std::span<const std::uint8_t> bytes) {
  if (as_text(bytes).starts_with("\xff\xd8")) return decode_jpeg(bytes);
  if (!bytes.empty() && bytes[0] != 0x89) fail("not a PNG or JPEG file");
  return decode_stored(bytes, nullptr).image;
}

Image load_image(const std::filesystem::path& path) {
  return parse_image_file(path, decode_image);
}

StoredImage load_png(const std::filesystem::path& path, std::vector<PngText>* text) {
  return parse_image_file(path, [text](const Bytes& bytes) { return decode_stored(bytes, text); });
}

std::vector<PngText> read_png_text(const std::filesystem::path& path) {
  return parse_image_file(path, [](const Bytes& bytes) { return png_text(split_png(bytes)); });
}

}  // namespace pinhole
