#include "base/fail.hpp"
#include "io/images/bitmaps.hpp"
#include "io/images/image_format.hpp"
#include "io/images/jpeg.hpp"
#include "io/images/png_reader.hpp"
#include "io/images/webp.hpp"
#include "pinhole/image_io.hpp"

namespace pinhole {
namespace {

/// Puts the path before any complaint about the contents.
template <class Parse>
auto parse_image_file(const std::filesystem::path& path, Parse parse) {
  const Bytes bytes = read_file(path, kMaxImageFileBytes);
  return naming(path.string(), [&] { return parse(bytes); });
}

}  // namespace

ImageFormat image_format(std::span<const std::uint8_t> file) {
  const std::string_view text = as_text(file);
  if (text.empty()) fail("the file is empty");
  if (text.starts_with("\xff\xd8")) return ImageFormat::jpeg;
  if (text.starts_with("RIFF") && text.size() >= 12 && text.substr(8, 4) == "WEBP") {
    return ImageFormat::webp;
  }
  if (text.starts_with("BM")) return ImageFormat::bmp;
  if (is_tga(file)) return ImageFormat::tga;
  if (text.front() == kPngSignature.front()) return ImageFormat::png;
  fail("not a PNG, JPEG, WebP, BMP or TGA file");
}

Image decode_image(std::span<const std::uint8_t> bytes, JpegDecoder jpeg) {
  switch (image_format(bytes)) {
    case ImageFormat::jpeg:
      return jpeg == JpegDecoder::turbo ? decode_jpeg_turbo(bytes) : decode_jpeg_stb(bytes);
    case ImageFormat::webp:
      return decode_webp(bytes);
    case ImageFormat::bmp:
      return decode_bmp(bytes);
    case ImageFormat::tga:
      return decode_tga(bytes);
    case ImageFormat::png:
      break;
  }
  return decode_png(split_png(bytes)).image;
}

Size encoded_image_size(std::span<const std::uint8_t> bytes) {
  switch (image_format(bytes)) {
    case ImageFormat::jpeg:
      return jpeg_size(bytes);
    case ImageFormat::webp:
      return webp_size(bytes);
    case ImageFormat::bmp:
      return bmp_size(bytes);
    case ImageFormat::tga:
      return tga_size(bytes);
    case ImageFormat::png:
      break;
  }
  return png_size(bytes);
}

Image load_image(const std::filesystem::path& path, JpegDecoder jpeg) {
  return parse_image_file(path, [jpeg](const Bytes& bytes) { return decode_image(bytes, jpeg); });
}

StoredImage load_png(const std::filesystem::path& path, std::vector<PngText>* text) {
  return parse_image_file(path, [text](const Bytes& bytes) {
    const std::vector<PngChunk> chunks = split_png(bytes);
    if (text != nullptr) *text = png_text(chunks);
    return decode_png(chunks);
  });
}

std::vector<PngText> read_png_text(const std::filesystem::path& path) {
  return parse_image_file(path, [](const Bytes& bytes) { return png_text(split_png(bytes)); });
}

}  // namespace pinhole
