#include <doctest/doctest.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <vector>

#include "io/images/jpeg_changes.hpp"
#include "io/images/jpeg_rewrite.hpp"
#include "os/file.hpp"
#include "pinhole/error.hpp"
#include "pinhole/image_io.hpp"
#include "support/random.hpp"

// clang-format off
#include <jpeglib.h>
// clang-format on

namespace pinhole::test {
namespace {

struct Encoding {
  int quality = 90;
  Size sampling = {2, 2};
  bool is_grey = false;
  bool fits_tables = false;
  int restart_interval = 0;
  bool is_progressive = false;
  std::vector<jpeg_scan_info> scans = {};  ///< In place of the usual ones.
};

Bytes libjpeg_file(Image image, const Encoding& encoding) {
  jpeg_error_mgr errors{};
  jpeg_compress_struct encoder{.err = jpeg_std_error(&errors)};
  jpeg_create_compress(&encoder);
  unsigned char* memory = nullptr;
  unsigned long size = 0;
  jpeg_mem_dest(&encoder, &memory, &size);
  encoder.image_width = image.width();
  encoder.image_height = image.height();
  encoder.input_components = 4;
  encoder.in_color_space = JCS_EXT_RGBX;
  jpeg_set_defaults(&encoder);
  if (encoding.is_grey) jpeg_set_colorspace(&encoder, JCS_GRAYSCALE);
  jpeg_set_quality(&encoder, encoding.quality, TRUE);
  encoder.comp_info[0].h_samp_factor = encoding.sampling.width;
  encoder.comp_info[0].v_samp_factor = encoding.sampling.height;
  encoder.optimize_coding = encoding.fits_tables ? TRUE : FALSE;
  encoder.restart_interval = encoding.restart_interval;
  if (encoding.is_progressive) jpeg_simple_progression(&encoder);
  if (!encoding.scans.empty()) {
    encoder.scan_info = encoding.scans.data();
    encoder.num_scans = static_cast<int>(encoding.scans.size());
  }
  jpeg_start_compress(&encoder, TRUE);
  for (int y = 0; y < image.height(); ++y) {
    JSAMPROW row = &image.at(0, y).r;
    jpeg_write_scanlines(&encoder, &row, 1);
  }
  jpeg_finish_compress(&encoder);
  jpeg_destroy_compress(&encoder);
  Bytes file(memory, memory + size);
  std::free(memory);
  return file;
}

Rgba8 any_color(Random& random) {
  const auto any = [&]() -> std::uint8_t { return random.integer(0, 255); };
  return {any(), any(), any(), 255};
}

/// Plain stretches and noise.
Image streaks(Size size, Random& random) {
  Image image(size, Channels::rgb);
  const double change = random.chance(0.5) ? 0.002 : 0.5;
  Rgba8 color = any_color(random);
  for (Rgba8& pixel : image.pixels()) {
    pixel = color = random.chance(change) ? any_color(random) : color;
  }
  return image;
}

/// Each component's coefficients in bands of any width, from any bit down.
std::vector<jpeg_scan_info> any_scans(int components, Random& random) {
  std::vector<jpeg_scan_info> scans;
  const auto add_band = [&](jpeg_scan_info scan) {
    for (scan.Al = random.integer(0, 3); scan.Al >= 0; scan.Ah = scan.Al--) scans.push_back(scan);
  };
  for (int component = 0; component < components;) {
    const int count = random.integer(1, components - component);
    add_band({count, {component, component + 1, component + 2}, 0, 0, 0, 0});
    component += count;
  }
  for (int component = 0; component < components; ++component) {
    for (int first = 1, bands = 1; first < 64; ++bands) {
      const int last = bands == 3 || random.chance(0.3) ? 63 : random.integer(first, 63);
      add_band({1, {component}, first, last, 0, 0});
      first = last + 1;
    }
  }
  return scans;
}

bool has_coefficients(const Bytes& file) {
  const std::optional<JpegLayout> layout = JpegLayout::of(file);
  return layout && JpegCoefficients::of(*layout);
}

/// If the files can be compared by their changes, checks that against decoding them whole.
bool check_if_possible(const Bytes& golden, const Bytes& actual, const CompareOptions& options) {
  const std::optional<JpegChanges> changes = jpeg_changes({golden, actual});
  if (!changes) return false;
  const Comparison found =
      compare_excerpts(changes->images[0], changes->images[1], changes->excerpt, options);
  const Comparison expected = compare_images(decode_image(golden, JpegDecoder::turbo),
                                             decode_image(actual, JpegDecoder::turbo), options);
  CHECK(found.same == expected.same);
  CHECK(found.compared_pixels == expected.compared_pixels);
  CHECK(found.forgiven_pixels == expected.forgiven_pixels);
  CHECK(found.psnr == expected.psnr);
  CHECK(found.bounds == expected.bounds);
  CHECK(found.listed == expected.listed);
  CHECK(found.actual_size == expected.actual_size);
  return true;
}

}  // namespace

TEST_CASE("JPEGs compared by the parts that changed give what they give when decoded whole") {
  Random random(1);
  for (int round = 0; round < 150; ++round) {
    INFO("round ", round);
    const Size size{random.integer(1, 90), random.integer(300, 400)};
    Image image = streaks(size, random);
    Encoding encoding{.quality = random.chance(0.2) ? 100 : random.integer(5, 99),
                      .sampling = {random.integer(1, 2), random.integer(1, 2)},
                      .is_grey = random.chance(0.2)};
    const auto encoded = [&] {
      encoding.fits_tables = random.chance(0.5);
      encoding.restart_interval = random.chance(0.5) ? 0 : random.integer(1, 20);
      encoding.is_progressive = random.chance(0.5);
      return libjpeg_file(image, encoding);
    };
    const Bytes golden = encoded();
    for (int spots = round % 4; spots > 0; --spots) {
      const int y = random.chance(0.3) ? random.integer(0, 1) * (size.height - 1)
                                       : random.integer(0, size.height - 1);
      image.at(random.integer(0, size.width - 1), y) = any_color(random);
    }
    CompareOptions options{
        .edges = random.chance(0.3), .ignore = {{1, 100, 29, 150}}, .list = 1 << 20};
    if (random.chance(0.3)) options.perceptual = 0.02;
    CHECK(check_if_possible(golden, encoded(), options));
  }
}

TEST_CASE("JPEGs of another quality or kind are decoded whole") {
  Random random(2);
  const Image image = streaks({20, 100}, random);
  const Bytes golden = libjpeg_file(image, {});
  CHECK_FALSE(jpeg_changes({golden, libjpeg_file(image, {.quality = 89})}));
  CHECK_FALSE(jpeg_changes({golden, libjpeg_file(image, {.sampling = {1, 1}})}));
}

TEST_CASE("a progressive JPEG of any scans gives libjpeg's pixels") {
  Random random(4);
  for (int round = 0; round < 200; ++round) {
    INFO("round ", round);
    const Image image = streaks({random.integer(1, 70), random.integer(1, 70)}, random);
    Encoding encoding{.quality = random.chance(0.3) ? 100 : random.integer(5, 99),
                      .sampling = {random.integer(1, 4), random.integer(1, 2)},
                      .is_grey = random.chance(0.2),
                      .restart_interval = random.chance(0.5) ? 0 : random.integer(1, 20)};
    encoding.scans = any_scans(encoding.is_grey ? 1 : 3, random);
    const Bytes file = libjpeg_file(image, encoding);
    CHECK(has_coefficients(file));
    CHECK(decode_jpeg_rewritten(file) == decode_jpeg_turbo(file));

    // libjpeg smooths a picture that lacks some bits.
    encoding.scans.pop_back();
    const Bytes unfinished = libjpeg_file(image, encoding);
    CHECK_FALSE(has_coefficients(unfinished));
    CHECK(decode_jpeg_rewritten(unfinished) == decode_jpeg_turbo(unfinished));
  }
}

TEST_CASE("stb is not left to make up the pixels of a scan that ends early") {
  Random random(4);
  Bytes file = libjpeg_file(streaks({64, 64}, random), {});
  CHECK(decode_jpeg_stb(file).size() == Size{64, 64});
  file.erase(file.end() - 42, file.end() - 2);
  CHECK_THROWS_WITH(decode_jpeg_stb(file), doctest::Contains("corrupt JPEG"));
}

TEST_CASE("no damage to a JPEG hides in the parts that are not decoded") {
  Random random(3);
  Encoding encoding{.quality = 20, .restart_interval = 2};
  SUBCASE("sequential") {}
  SUBCASE("progressive") {
    encoding = {.quality = 20, .restart_interval = 9, .is_progressive = true};
  }
  const Bytes golden = libjpeg_file(streaks({8, 200}, random), encoding);
  int possible = 0;
  for (std::size_t at = 2; at < golden.size(); ++at) {
    INFO("byte ", at);
    Bytes damaged = golden;
    damaged[at] ^= 1 << random.integer(0, 7);
    possible += check_if_possible(golden, damaged, {}) ? 1 : 0;
    if (check_if_possible(damaged, damaged, {})) {
      CHECK(decode_jpeg_rewritten(damaged) == decode_jpeg_turbo(damaged));
    }
    CHECK_FALSE(jpeg_changes({golden, std::span(golden).first(at)}));
  }
  CHECK(possible > 20);
}

}  // namespace pinhole::test
