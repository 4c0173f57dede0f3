#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "pinhole/buffer.hpp"
#include "pinhole/image.hpp"
#include "pinhole/stored_image.hpp"

// Image files. Everything here throws Error with the cause, and with the path where there is one;
// or std::bad_alloc if memory runs out.
namespace pinhole {

/// A PNG's tEXt chunk. The keyword has 1 to 79 characters.
struct PngText {
  std::string keyword;
  std::string text;

  bool operator==(const PngText&) const = default;
};

/// JPEG leaves rounding to the decoder, so these two differ by a few levels. Each gives the same
/// pixels on every machine.
enum class JpegDecoder {
  stb,    ///< What the textures that a scene names are read with.
  turbo,  ///< libjpeg-turbo, as in browsers, and several times as fast.
};

/// A PNG, JPEG, WebP, BMP or TGA, told apart by content; of an animation, the first picture. 16-bit
/// samples are rounded to 8 bits. The result has Channels::rgba if the file can hold transparency.
Image decode_image(std::span<const std::uint8_t> bytes, JpegDecoder jpeg = JpegDecoder::stb);
Image load_image(const std::filesystem::path& path, JpegDecoder jpeg = JpegDecoder::stb);

/// The size that `decode_image` would give, from the header alone.
Size encoded_image_size(std::span<const std::uint8_t> bytes);

/// A PNG's samples as they are stored, for `compare_images`: no gamma or colour profile is applied.
/// `text`, if given, gets its text chunks.
StoredImage load_png(const std::filesystem::path& path, std::vector<PngText>* text = nullptr);

/// Compresses on the current arena's threads. The bytes depend on the image and the text alone.
Buffer<std::uint8_t> encode_png(const Image& image, std::span<const PngText> text = {});

/// A 16-bit grey PNG of `size.area()` samples, in rows from the top.
Buffer<std::uint8_t> encode_grey16_png(Size size, std::span<const std::uint16_t> samples,
                                       std::span<const PngText> text = {});

/// Whether `path` ends in .png, .jpg, .jpeg, .webp, .bmp or .tga, in any letter case.
bool can_save_image_as(const std::filesystem::path& path);

/// Writes the format that the extension names, whole or not at all, and creates folders. Only a
/// PNG keeps `text`. A JPEG has no alpha, so it shows a transparent image over white. A WebP
/// is lossless, and at most 16383 pixels on a side.
void save_image(const Image& image, const std::filesystem::path& path,
                std::span<const PngText> text = {});

/// The text chunks of a PNG file. Checks that the file is whole and that every checksum is right,
/// without decompressing it.
std::vector<PngText> read_png_text(const std::filesystem::path& path);

}  // namespace pinhole
