#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>

#include "io/images/indexed_png.hpp"
#include "pinhole/error.hpp"
#include "support/libpng.hpp"
#include "support/program.hpp"

namespace pinhole::test {
namespace {

Image noise(Size size, Channels channels, std::uint64_t seed = 1) {
  Random random(seed);
  Image image(size, channels);
  const auto any = [&]() -> std::uint8_t { return random.integer(0, 255); };
  for (Rgba8& pixel : image.pixels()) {
    pixel = {any(), any(), any(), channels == Channels::rgba ? any() : std::uint8_t{255}};
  }
  return image;
}

/// A header of 18 bytes for 2x2 pixels, and then `rest`.
Image decode_tga(std::uint8_t type, std::uint8_t depth, std::uint8_t descriptor,
                 std::initializer_list<std::uint8_t> rest) {
  std::vector<std::uint8_t> file{0, 0, type, 0, 0, 0, 0, 0,     0,
                                 0, 0, 0,    2, 0, 2, 0, depth, descriptor};
  for (const std::uint8_t byte : rest) file.push_back(byte);
  return decode_image(file);
}

std::vector<int> reds(const Image& image) {
  std::vector<int> values;
  for (const Rgba8 pixel : image.pixels()) values.push_back(pixel.r);
  return values;
}

}  // namespace

TEST_CASE("ImageMagick's JPEGs, WebPs, BMPs and TGAs decode as it decodes them" *
          needs_program("convert")) {
  const TemporaryFolder folder;
  save_image(noise({37, 23}, Channels::rgb), folder / "rgb.png");
  save_image(noise({37, 23}, Channels::rgba), folder / "rgba.png");
  struct Case {
    const char* name;
    const char* arguments;
    int levels = 0;  ///< Where inks or 5 bits become 8, it rounds down and pinhole to nearest.
  };
  for (const Case& each :
       std::initializer_list<Case>{{"a.jpg", "rgb.png -sampling-factor 1x1 "},
                                   {"a.jpg", "rgb.png -sampling-factor 2x2 -interlace plane "},
                                   {"a.jpg", "rgb.png -colorspace gray "},
                                   {"a.jpg", "rgb.png -colorspace cmyk ", 1},
                                   {"a.webp", "rgba.png "},
                                   {"a.bmp", "rgba.png "},
                                   {"a.bmp", "rgb.png bmp2:"},
                                   {"a.bmp", "rgb.png -define bmp:subtype=RGB565 ", 1},
                                   {"a.bmp", "rgb.png -colors 200 -compress rle bmp3:"},
                                   {"a.bmp", "rgb.png -colors 9 -compress none bmp3:"},
                                   {"a.bmp", "rgb.png -monochrome bmp3:"},
                                   {"a.tga", "rgba.png -compress rle "},
                                   {"a.tga", "rgb.png -colors 50 "},
                                   {"a.tga", "rgb.png -colorspace gray "}}) {
    INFO(each.arguments, each.name);
    REQUIRE(
        run(folder,
            fmt::format("convert {0}{1} && convert {1} -auto-orient -colorspace srgb png32:b.png",
                        each.arguments, each.name))
            .status == 0);
    const Comparison comparison = compare_images(
        load_image(folder / "b.png"), load_image(folder / each.name, JpegDecoder::turbo));
    CHECK(comparison.golden_size == comparison.actual_size);
    CHECK(comparison.max_delta <= each.levels);
    CHECK(encoded_image_size(as_bytes(read_text(folder / each.name))) == Size{37, 23});
  }
}

TEST_CASE("every lossless format gives back what was saved, the colours of clear pixels too") {
  const TemporaryFolder folder;
  for (const Channels channels : {Channels::rgb, Channels::rgba}) {
    const Image image = noise({61, 40}, channels);
    for (const char* name : {"a.png", "a.WEBP", "a.bmp", "a.tga"}) {
      save_image(image, folder / name);
      CHECK_MESSAGE(load_image(folder / name) == image, name);
    }
  }
  const Image wide({70'000, 1}, Channels::rgb, Rgba8{});
  for (const char* name : {"wide.webp", "wide.jpg", "wide.tga"}) {
    CHECK_THROWS_WITH_AS(save_image(wide, folder / name), doctest::Contains("at most"), Error);
  }
}

TEST_CASE("an image of any format that is cut short is refused") {
  const TemporaryFolder folder;
  for (const char* name : {"a.jpg", "a.webp", "a.bmp", "a.tga"}) {
    save_image(noise({8, 5}, Channels::rgb), folder / name);
    const std::string file = read_text(folder / name);
    // A WebP's last byte may be padding.
    for (std::size_t length = 0; length + 1 < file.size(); ++length) {
      INFO(name, " of ", length, " bytes");
      CHECK_THROWS_AS(decode_image(as_bytes(file).first(length), JpegDecoder::turbo), Error);
    }
  }
}

TEST_CASE("a TGA may start in any corner, and a run may cross rows") {
  CHECK(reds(decode_tga(3, 8, 0x00, {1, 2, 3, 4})) == std::vector{3, 4, 1, 2});
  CHECK(reds(decode_tga(3, 8, 0x10, {1, 2, 3, 4})) == std::vector{4, 3, 2, 1});
  CHECK(reds(decode_tga(3, 8, 0x20, {1, 2, 3, 4})) == std::vector{1, 2, 3, 4});
  CHECK(reds(decode_tga(3, 8, 0x30, {1, 2, 3, 4})) == std::vector{2, 1, 4, 3});
  CHECK(reds(decode_tga(11, 8, 0x20, {0x82, 7, 0, 9})) == std::vector{7, 7, 7, 9});
}

TEST_CASE("spare bits that are all zero are alpha only if the file says so") {
  CHECK(decode_tga(10, 32, 0, {0x83, 1, 2, 3, 0}).at(1, 1) == Rgba8{3, 2, 1, 255});
  CHECK(decode_tga(10, 32, 8, {0x83, 1, 2, 3, 0}).at(1, 1) == Rgba8{3, 2, 1, 0});
  CHECK(decode_tga(10, 32, 0, {0x83, 1, 2, 3, 9}).at(1, 1) == Rgba8{3, 2, 1, 9});
  CHECK(decode_tga(10, 16, 0, {0x83, 0x1f, 0x40}).at(1, 1) == Rgba8{132, 0, 255, 255});
}

TEST_CASE("libpng reads back 16-bit PNGs, at any width") {
  Random random(2);
  for (int width = 1; width < 40; ++width) {
    const Size size{width, random.integer(1, 9)};
    StoredImage deep{Image(size, Channels::rgba)};
    std::vector<std::uint16_t> greys;
    std::vector<Rgba16> expected;
    const auto any = [&]() -> std::uint16_t {
      return random.chance(0.5) ? 300 : random.integer(0, 65535);
    };
    while (greys.size() < size.area()) {
      const std::uint16_t grey = greys.emplace_back(any());
      expected.push_back({grey, grey, grey, 65535});
      deep.deep.push_back({any(), any(), any(), any()});
    }
    CHECK(libpng_samples(encode_grey16_png(size, greys)) == expected);
    CHECK(std::ranges::equal(libpng_samples(encode_stored_png(deep)), deep.deep));
  }
  CHECK_THROWS_AS(encode_grey16_png({2, 2}, std::vector<std::uint16_t>(3)), Error);
}

TEST_CASE("an image is limited by its area, not by its longer side") {
  for (const Size size : {Size{3, 20'000}, Size{100'000, 2}}) {
    Image image = noise(size, Channels::rgba);
    std::ranges::fill(image.pixels().first(size.area() / 3), Rgba8{1, 2, 3, 4});
    Image read = decode_image(encode_png(image));
    CHECK(read == image);
    read.pixels().back().a ^= 1;
    CHECK(compare_images(image, read).bounds == ImageRegion{size.width - 1, size.height - 1, 1, 1});
  }
  CHECK(checked_image_size(8192, 32768) == Size{8192, 32768});
  CHECK_THROWS_AS(checked_image_size(8192, 32769), Error);
  CHECK_THROWS_AS(checked_image_size(1'000'001, 1), Error);
}

}  // namespace pinhole::test
