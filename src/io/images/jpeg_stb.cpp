#include <climits>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <new>

#include "base/fail.hpp"
#include "io/images/jpeg.hpp"

namespace pinhole {
namespace {

/// stb's own account of a failure is lost when it goes on to try other formats.
thread_local bool memory_ran_out = false;

void* noted(void* memory) {
  memory_ran_out |= memory == nullptr;
  return memory;
}

}  // namespace
}  // namespace pinhole

#define STBI_MALLOC(bytes) pinhole::noted(std::calloc(bytes, 1))
#define STBI_REALLOC(memory, bytes) pinhole::noted(std::realloc(memory, bytes))
#define STBI_FREE(memory) std::free(memory)
#define STB_IMAGE_STATIC
#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_JPEG
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb_image.h>

namespace pinhole {

/// stb's vector code is written to give the same samples as its plain code.
Image decode_jpeg_stb(std::span<const std::uint8_t> file) {
  if (file.size() > INT_MAX) fail("the JPEG has {} bytes; the limit is {}", file.size(), INT_MAX);
  check_jpeg(file);  // stb makes up the pixels of a scan that is damaged or missing.
  Image image(jpeg_size(file), Channels::rgb);
  Size size;
  memory_ran_out = false;
  const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> pixels(
      stbi_load_from_memory(file.data(), file.size(), &size.width, &size.height, nullptr, 4),
      &stbi_image_free);
  if (memory_ran_out) throw std::bad_alloc();
  if (!pixels || size != image.size()) {
    fail("corrupt or truncated JPEG, or of a kind other than 8-bit baseline or progressive");
  }
  std::memcpy(image.pixels().data(), pixels.get(), image.pixels().size_bytes());
  return image;
}

}  // namespace pinhole
