#include <cstring>
#include <memory>

#include "core/fail.hpp"
#include "io/png_chunks.hpp"
#include "pinhole/image_io.hpp"

#define STB_IMAGE_STATIC
#define STBI_ONLY_JPEG
#define STBI_ONLY_PNG
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
// Its vector code may round differently from its plain code, and textures reach goldens.
#define STBI_NO_SIMD
#ifndef __clang_analyzer__
#define STB_IMAGE_IMPLEMENTATION
#endif
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb_image.h>

namespace pinhole {

Image decode_image(std::span<const std::uint8_t> bytes) {
  Size size;
  int channels = 0;
  const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> pixels(
      stbi_load_from_memory(bytes.data(), bytes.size(), &size.width, &size.height, &channels, 4),
      &stbi_image_free);
  if (!pixels) fail("not a PNG or JPEG file: {}", stbi_failure_reason());
  Image image(size, channels % 2 == 0 ? Channels::rgba : Channels::rgb);
  std::memcpy(image.pixels().data(), pixels.get(), image.pixels().size_bytes());
  return image;
}

Image load_image(const std::filesystem::path& path) {
  return decode_image(read_file(path, kMaxImageFileBytes));
}

std::vector<PngText> read_png_text(const std::filesystem::path& path) {
  return png_text(split_png(read_file(path, kMaxImageFileBytes)));
}

}  // namespace pinhole
