#include <array>
#include <cstdio>
#include <memory>
#include <new>
#include <vector>

#include "base/fail.hpp"
#include "io/images/jpeg.hpp"

// After <cstdio>, which they need, and in this order.
// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

namespace pinhole {
namespace {

/// An error handler must not return. The exception unwinds libjpeg's frames, which own nothing.
[[noreturn]] void on_error(j_common_ptr decoder) {
  const int code = decoder->err->msg_code;
  if (code == JERR_OUT_OF_MEMORY) throw std::bad_alloc();
  if (code == JWRN_JPEG_EOF) fail("truncated JPEG: it ends before its last pixel");
  std::array<char, JMSG_LENGTH_MAX> message{};
  decoder->err->format_message(decoder, message.data());
  fail("corrupt JPEG, or of a kind that is not read: {}", message.data());
}

/// After most warnings libjpeg makes pixels up. These few are about things that change none.
void on_message(j_common_ptr decoder, int level) {
  const int code = decoder->err->msg_code;
  const bool is_harmless = code == JWRN_EXTRANEOUS_DATA || code == JWRN_JFIF_MAJOR ||
                           code == JWRN_ADOBE_XFORM || code == JWRN_NOT_SEQUENTIAL;
  if (level < 0 && !is_harmless) on_error(decoder);
}

void on_progress(j_common_ptr decoder) {
  if (reinterpret_cast<j_decompress_ptr>(decoder)->input_scan_number > kMostJpegScans) {
    fail("the JPEG has more than {} scans", kMostJpegScans);
  }
}

/// The inks are stored as Adobe's programs do, with 255 for none.
void inks_to_rgb(Image& image) {
  for (Rgba8& pixel : image.pixels()) {
    const auto lit = [&](int ink) -> std::uint8_t { return (ink * pixel.a + 127) / 255; };
    pixel = {lit(pixel.r), lit(pixel.g), lit(pixel.b), 255};
  }
}

Image decode_shrunk(std::span<const std::uint8_t> file, int divisor) {
  jpeg_error_mgr errors{};
  jpeg_progress_mgr progress{.progress_monitor = on_progress};
  jpeg_decompress_struct decoder{.err = jpeg_std_error(&errors)};
  errors.error_exit = on_error;
  errors.emit_message = on_message;
  const std::unique_ptr<jpeg_decompress_struct, decltype(&jpeg_destroy_decompress)> owner(
      &decoder, &jpeg_destroy_decompress);
  jpeg_create_decompress(&decoder);
  decoder.progress = &progress;
  jpeg_mem_src(&decoder, file.data(), file.size());
  jpeg_read_header(&decoder, TRUE);

  const Size size = checked_image_size(decoder.image_width, decoder.image_height);
  Image image({(size.width - 1) / divisor + 1, (size.height - 1) / divisor + 1}, Channels::rgb);
  decoder.scale_denom = divisor;
  const bool has_inks = decoder.out_color_space == JCS_CMYK;
  if (!has_inks) decoder.out_color_space = JCS_EXT_RGBA;
  decoder.dct_method = JDCT_ISLOW;  // Its vector code gives the same samples as its plain code.
  jpeg_start_decompress(&decoder);
  std::vector<JSAMPROW> rows(image.height());
  for (int y = 0; y < image.height(); ++y) rows[y] = &image.row(y).front().r;
  while (decoder.output_scanline < rows.size()) {
    jpeg_read_scanlines(&decoder, &rows[decoder.output_scanline],
                        rows.size() - decoder.output_scanline);
  }
  jpeg_finish_decompress(&decoder);
  if (has_inks) inks_to_rgb(image);
  return image;
}

}  // namespace

Image decode_jpeg_turbo(std::span<const std::uint8_t> file) {
  return decode_shrunk(file, 1);
}

void check_jpeg(std::span<const std::uint8_t> file) {
  decode_shrunk(file, DCTSIZE);
}

}  // namespace pinhole
