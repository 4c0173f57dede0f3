#include <libdeflate.h>

#include <algorithm>
#include <cstring>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "io/images/over_white.hpp"
#include "io/images/png_chunks.hpp"
#include "io/images/png_compress.hpp"
#include "io/images/webp.hpp"
#include "pinhole/image_io.hpp"

namespace pinhole {
namespace {

/// What stands behind stb_image_write's hooks while it writes one PNG.
///
/// stb gathers all rows into one buffer, on one thread, and hands that to the compressor. Ours
/// reads the image itself, a band to a thread, so until it has run the copies are left out and
/// stb's buffer serves as room for its output.
class PngHooks {
 public:
  /// The hooks take no argument of ours. A thread writes one file at a time.
  static PngHooks& of_this_thread() {
    thread_local PngHooks hooks;
    return hooks;
  }

  void start(const Image& image, std::size_t text_bytes) {
    image_ = &image;
    text_bytes_ = text_bytes;
    stream_.clear();
    stream_.resize(png_stream_room(image));
  }

  void* allocate(std::size_t bytes) {
    if (image_ != nullptr) return stream_.data();
    file_.reserve(bytes + text_bytes_);
    file_.resize(bytes);
    return file_.data();
  }

  void copy(void* to, const void* from, std::size_t bytes) const {
    if (image_ == nullptr) std::memmove(to, from, bytes);
  }

  std::uint8_t* compress(int* size) {
    *size = compress_png_rows(*image_, best_simd(), stream_.data());
    image_ = nullptr;
    return stream_.data();
  }

  /// The stream's memory is kept, so that the next frame touches no new pages.
  Bytes finish() {
    constexpr std::size_t kMostKept = 64 << 20;
    if (stream_.capacity() > kMostKept) stream_ = Bytes();
    return std::move(file_);
  }

 private:
  const Image* image_ = nullptr;  ///< Until it is compressed.
  std::size_t text_bytes_ = 0;
  Bytes stream_;
  Bytes file_;
};

}  // namespace
}  // namespace pinhole

#define STBIW_MALLOC(bytes) pinhole::PngHooks::of_this_thread().allocate(bytes)
#define STBIW_REALLOC(memory, bytes) nullptr
#define STBIW_FREE(memory) static_cast<void>(memory)
#define STBIW_MEMMOVE(to, from, bytes) pinhole::PngHooks::of_this_thread().copy(to, from, bytes)
#define STBIW_ZLIB_COMPRESS(rows, bytes, size, level) \
  pinhole::PngHooks::of_this_thread().compress(size)
#define STBIW_CRC32(data, bytes) libdeflate_crc32(0, data, bytes)
#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_WRITE_NO_STDIO
#include <stb_image_write.h>

namespace pinhole {
namespace {

constexpr int kJpegQuality = 95;

void check_not_empty(const Image& image) {
  if (image.pixels().empty()) fail("cannot write an image that has no pixels");
}

Bytes rgb_over_white(const Image& image) {
  Bytes rgb(image.size().area() * 3);
  std::uint8_t* out = rgb.data();
  for (const Rgba8 pixel : image.pixels()) {
    const Rgba8 opaque = over_white(pixel);
    for (const std::uint8_t channel : {opaque.r, opaque.g, opaque.b}) *out++ = channel;
  }
  return rgb;
}

Bytes encode_other(const Image& image, std::string_view extension) {
  check_not_empty(image);
  if (extension == ".webp") return encode_webp(image);
  constexpr int kLongestSide = 0xffff;
  if (extension != ".bmp" && std::max(image.width(), image.height()) > kLongestSide) {
    fail("a side of a {} file has at most {} pixels", extension, kLongestSide);
  }
  const int channels = extension.starts_with(".jp") ? 3 : stored_channels(image);
  const Bytes rgb = channels == 3 ? rgb_over_white(image) : Bytes();
  const std::uint8_t* pixels = channels == 3 ? rgb.data() : &image.pixels().front().r;
  const auto collect = [](void* bytes, void* data, int size) {
    append(*static_cast<Bytes*>(bytes), std::span(static_cast<std::uint8_t*>(data), size));
  };
  const auto [width, height] = image.size();
  Bytes file;
  if (extension == ".bmp") {
    stbi_write_bmp_to_func(collect, &file, width, height, channels, pixels);
  } else if (extension == ".tga") {
    stbi_write_tga_to_func(collect, &file, width, height, channels, pixels);
  } else {
    stbi_write_jpg_to_func(collect, &file, width, height, channels, pixels, kJpegQuality);
  }
  return file;
}

}  // namespace

Bytes encode_png(const Image& image, std::span<const PngText> text) {
  check_not_empty(image);
  // Left to choose, stb would try five filters on each row.
  [[maybe_unused]] static const int filter = stbi_write_force_png_filter = 0;
  const Bytes chunks = png_text_chunks(text);
  PngHooks& hooks = PngHooks::of_this_thread();
  hooks.start(image, chunks.size());
  // The rows that stb reads go unused, and a stride of 1 keeps it within the cache.
  int size = 0;
  stbi_write_png_to_mem(&image.pixels().front().r, 1, image.width(), image.height(),
                        stored_channels(image), &size);
  Bytes file = hooks.finish();
  file.resize(file.size() - kPngChunkFraming);
  append(file, chunks);
  append_png_chunk(file, {"IEND", {}});
  return file;
}

bool can_save_image_as(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  return extension == ".png" || extension == ".jpg" || extension == ".jpeg" ||
         extension == ".webp" || extension == ".bmp" || extension == ".tga";
}

void save_image(const Image& image, const std::filesystem::path& path,
                std::span<const PngText> text) {
  if (!can_save_image_as(path)) {
    fail("{}: cannot write: the name must end in .png, .jpg, .webp, .bmp or .tga", path.string());
  }
  const std::string extension = extension_of(path);
  write_file(path, naming(path.string(), [&] {
               return extension == ".png" ? encode_png(image, text)
                                          : encode_other(image, extension);
             }));
}

}  // namespace pinhole
