#include <algorithm>
#include <cctype>

#include "core/fail.hpp"
#include "io/png_chunks.hpp"
#include "pinhole/image_io.hpp"

#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_WRITE_NO_STDIO
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb_image_write.h>

namespace pinhole {
namespace {

std::string lower_extension(const std::filesystem::path& path) {
  std::string extension = path.extension().string();
  for (char& letter : extension) letter = std::tolower(static_cast<unsigned char>(letter));
  return extension;
}

void collect(void* bytes, void* data, int size) {
  append(*static_cast<Bytes*>(bytes), {static_cast<std::uint8_t*>(data), std::size_t(size)});
}

Bytes over_white(const Image& image) {
  Bytes rgb(image.size().area() * 3);
  std::uint8_t* out = rgb.data();
  for (const Rgba8 pixel : image.pixels()) {
    for (const int channel : {pixel.r, pixel.g, pixel.b}) {
      *out++ = 255 - ((255 - channel) * pixel.a + 127) / 255;
    }
  }
  return rgb;
}

Bytes encode(const Image& image, std::string_view extension) {
  const bool alpha = image.channels() == Channels::rgba && !extension.starts_with(".jp");
  const Bytes rgb = alpha ? Bytes() : over_white(image);
  const void* data = alpha ? static_cast<const void*>(image.pixels().data()) : rgb.data();
  const int width = image.width(), height = image.height(), count = alpha ? 4 : 3;
  Bytes file;
  if (extension == ".png") {
    stbi_write_png_to_func(collect, &file, width, height, count, data, 0);
  } else if (extension == ".bmp") {
    stbi_write_bmp_to_func(collect, &file, width, height, count, data);
  } else if (extension == ".tga") {
    stbi_write_tga_to_func(collect, &file, width, height, count, data);
  } else {
    stbi_write_jpg_to_func(collect, &file, width, height, count, data, 95);
  }
  return file;
}

}  // namespace

Bytes encode_png(const Image& image, std::span<const PngText> text) {
  Bytes file = encode(image, ".png");
  file.resize(file.size() - 12);
  for (const PngText& entry : text) {
    append_png_chunk(file, {"tEXt", as_bytes(entry.keyword + '\0' + entry.text)});
  }
  append_png_chunk(file, {"IEND", {}});
  return file;
}

bool can_save_image_as(const std::filesystem::path& path) {
  const std::string extension = lower_extension(path);
  return extension == ".png" || extension == ".jpg" || extension == ".jpeg" ||
         extension == ".bmp" || extension == ".tga";
}

void save_image(const Image& image, const std::filesystem::path& path,
                std::span<const PngText> text) {
  if (!can_save_image_as(path)) fail("{}: expected .png, .jpg, .bmp or .tga", path.string());
  const std::string extension = lower_extension(path);
  write_file(path, extension == ".png" ? encode_png(image, text) : encode(image, extension));
}

}  // namespace pinhole
