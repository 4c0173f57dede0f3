#include "pinhole/compare.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <sstream>

#include "pinhole/error.hpp"
#include "pinhole/image_io.hpp"
#include "support/paths.hpp"
#include "support/random.hpp"

namespace pinhole::test {
namespace {

constexpr Rgba8 kPaper{255, 255, 255, 255};
constexpr Rgba8 kInk{40, 90, 160, 255};

Image with_box(ImageRegion box, Rgba8 color = kInk) {
  Image image({40, 30}, Channels::rgba, kPaper);
  for (int y = box.y; y < box.y + box.height; ++y) {
    std::ranges::fill(image.row(y).subspan(box.x, box.width), color);
  }
  return image;
}

const ImageRegion kBox{10, 5, 12, 10};

}  // namespace

TEST_CASE("by default one level in one channel of one pixel differs") {
  const Image golden = with_box(kBox);
  CHECK(compare_images(golden, golden).same);
  for (const auto channel : {&Rgba8::r, &Rgba8::g, &Rgba8::b, &Rgba8::a}) {
    Image actual = golden;
    --(actual.at(39, 29).*channel);
    const Comparison result = compare_images(golden, actual);
    CHECK_FALSE(result.same);
    CHECK(result.differing_pixels == 1);
    CHECK(result.max_delta == 1);
    CHECK(result.bounds == ImageRegion{39, 29, 1, 1});
    CHECK(result.psnr == doctest::Approx(channel == &Rgba8::a ? 84.943 : 83.694).epsilon(1e-5));
  }
}

TEST_CASE("fully transparent pixels are equal to each other and to nothing else") {
  const Image clear = with_box(kBox, {255, 255, 255, 0});
  CHECK(compare_images(clear, with_box(kBox, {1, 2, 3, 0})).same);
  CHECK(compare_images(clear, with_box(kBox, {0, 0, 0, 2})).max_delta == 2);
  for (const CompareOptions& options : {CompareOptions{}, {.edges = true}, {.perceptual = 0.1}}) {
    CHECK_FALSE(compare_images(clear, with_box(kBox, kPaper), options).same);
  }
}

TEST_CASE("16-bit samples are compared in full, also with 8-bit ones") {
  const Image plain({2, 1}, Channels::rgb, {1, 2, 3, 255});
  StoredImage deep{plain, Buffer<Rgba16>(2, {257, 514, 771, 65535})};
  CHECK(compare_images(plain, deep).same);
  ++deep.deep[1].g;
  CHECK(compare_images(deep, plain).max_delta == 1);
  CHECK_FALSE(compare_images(deep, plain).same);
  CHECK(compare_images(deep, plain, {.tolerance = 1}).same);
}

TEST_CASE("each allowance ends exactly where it says") {
  const Image golden = with_box(kBox);
  const Image actual = with_box(kBox, {43, 90, 160, 255});
  CHECK(compare_images(golden, actual, {.tolerance = 3}).forgiven_pixels == 120);
  CHECK(compare_images(golden, actual, {.tolerance = 2}).differing_pixels == 120);
  CHECK(compare_images(golden, actual, {.max_pixels = 120}).same);
  CHECK_FALSE(compare_images(golden, actual, {.max_pixels = 119}).same);
  CHECK(compare_images(golden, actual, {.max_ratio = 0.1}).same);
  CHECK_FALSE(compare_images(golden, actual, {.max_ratio = 0.1, .ignore = {{0, 0, 1, 1}}}).same);
  CHECK_THROWS_AS(compare_images(golden, actual, {.max_ratio = 1}), Error);
  const Image taller({40, 31}, Channels::rgb, kPaper);
  CHECK_FALSE(compare_images(golden, taller, {.tolerance = 255, .max_pixels = 9999}).same);
}

TEST_CASE("images of unequal size differ, and are compared where they overlap") {
  const Image golden = with_box({});
  Image actual({35, 33}, Channels::rgb, kPaper);
  CHECK_FALSE(compare_images(golden, actual).same);
  CHECK_FALSE(compare_images(golden, actual, {.ignore = {{0, 0, 35, 30}}}).same);
  actual.at(34, 29) = kInk;
  Image difference;
  const Comparison result = compare_images(golden, actual, {}, &difference);
  CHECK(result.compared_pixels == 35 * 30);
  CHECK(result.differing_pixels == 1);
  CHECK(result.bounds == ImageRegion{34, 29, 1, 1});
  REQUIRE(difference.size() == Size{40, 33});
  CHECK(difference.at(34, 29) == Rgba8{255, 0, 0, 255});
  CHECK(difference.at(35, 29) == Rgba8{170, 110, 230, 255});
  CHECK(difference.at(34, 30) == Rgba8{170, 110, 230, 255});
  CHECK(difference.at(35, 30) == kPaper);

  compare_images(Image({20'000, 2}, Channels::rgb, kInk), Image({3, 20'000}, Channels::rgb, kInk),
                 {}, &difference);
  CHECK(difference.size() == Size{3, 2});
}

TEST_CASE("the pixels listed are the first that differ, however the rows are shared out") {
  const Image golden({1000, 900}, Channels::rgb, kPaper);
  Image actual = golden;
  actual.at(0, 0).r = 254;
  for (const int y : {899, 400, 3}) actual.at(7, y) = kInk;
  const std::vector<DifferingPixel> expected{{7, 3, {255, 255, 255, 255}, {40, 90, 160, 255}},
                                             {7, 400, {255, 255, 255, 255}, {40, 90, 160, 255}}};
  CHECK(compare_images(golden, actual, {.tolerance = 1, .list = 2}).listed == expected);
}

TEST_CASE("ignored regions may overlap and overhang, but not cover everything") {
  const Image golden({700, 500}, Channels::rgb, kPaper);
  const Image actual({700, 500}, Channels::rgb, kInk);
  Random random(5);
  CompareOptions options;
  while (options.ignore.size() < 12) {
    options.ignore.push_back({random.integer(0, 750), random.integer(0, 550),
                              random.integer(1, 400), random.integer(1, 300)});
  }
  std::uint64_t heeded = 0;
  for (int at = 0; at < 700 * 500; ++at) {
    heeded += std::ranges::none_of(options.ignore, [x = at % 700, y = at / 700](ImageRegion r) {
      return x >= r.x && x < r.x + r.width && y >= r.y && y < r.y + r.height;
    });
  }
  CHECK(compare_images(golden, actual, options).differing_pixels == heeded);
  options.ignore = {{0, 0, 300, 500}, {300, 0, INT32_MAX, INT32_MAX}};
  CHECK_THROWS_AS(compare_images(golden, golden, options), Error);
}

TEST_CASE("the edge rule forgives other anti-aliasing") {
  for (const std::string name : {"f", "f-chain", "cube"}) {
    const Image one = load_image(source_path("tests/reference/" + name + ".gpu1.png"));
    const Image four = load_image(source_path("tests/reference/" + name + ".gpu4.png"));
    CHECK_FALSE(compare_images(one, four).same);
    CHECK(compare_images(one, four, {.edges = true}).same);
  }
  const Image spread = with_box({5, 9, 30, 2}, {147, 172, 207, 255});
  CHECK(compare_images(with_box({5, 9, 30, 1}), spread, {.edges = true}).same);
}

TEST_CASE("the edge rule catches a change over an area, a lost line and a move of two pixels") {
  const auto passes = [](const Image& one, const Image& other) {
    return compare_images(one, other, {.edges = true}).same ||
           compare_images(other, one, {.edges = true}).same;
  };
  CHECK_FALSE(passes(with_box(kBox), with_box(kBox, {40, 92, 160, 255})));
  CHECK_FALSE(passes(with_box({5, 9, 30, 1}), with_box({})));
  CHECK_FALSE(passes(with_box(kBox), with_box({12, 5, 12, 10})));
  CHECK(passes(with_box(kBox), with_box({11, 5, 12, 10})));
}

TEST_CASE("the difference image is red, yellow or faded") {
  const Image golden = with_box(kBox, {0, 0, 0, 255});
  Image actual = golden;
  actual.at(0, 0).r -= 1;
  actual.at(1, 0).r -= 2;
  Image difference;
  compare_images(golden, actual, {.tolerance = 1}, &difference);
  CHECK(difference.at(0, 0) == Rgba8{255, 220, 0, 255});
  CHECK(difference.at(1, 0) == Rgba8{255, 0, 0, 255});
  CHECK(difference.at(2, 0) == kPaper);
  CHECK(difference.at(10, 5) == Rgba8{192, 192, 192, 255});
}

TEST_CASE("perceptual counts on GPU renders are those that pixelmatch 7.2 gave") {
  struct Case {
    std::string name;
    double threshold;
    std::uint64_t count, with_aa;
  };
  for (const Case& each : {Case{"cube", 0.1, 14, 3591}, Case{"triangles", 0.05, 215, 1187},
                           Case{"clipping", 0, 60, 1800}}) {
    const Image one = load_image(source_path("tests/reference/" + each.name + ".gpu1.png"));
    const Image four = load_image(source_path("tests/reference/" + each.name + ".gpu4.png"));
    CompareOptions options{.perceptual = each.threshold};
    CHECK(compare_images(one, four, options).differing_pixels == each.count);
    options.include_aa = true;
    CHECK(compare_images(one, four, options).differing_pixels == each.with_aa);
  }
}

TEST_CASE("perceptual counts on pixelmatch's own pairs" * needs_shared("data/diffpairs")) {
  const auto folder = shared_path("data/diffpairs");
  std::istringstream table(read_text(folder / "expected.tsv"));
  std::string first, second, width, height, options, rest;
  std::uint64_t expected = 0, measured = 0, at_default = 0;
  int rows = 0;
  while (std::getline(table, rest) && table >> first >> second >> width >> height >> options >>
                                          expected >> measured >> at_default) {
    const std::string_view key = "{\"threshold\":";
    const double threshold = options.starts_with(key) ? std::stod(options.substr(key.size())) : 0.1;
    const StoredImage a = load_png(folder / first);
    const StoredImage b = load_png(folder / second);
    INFO(first, " ", second, " ", options);
    CHECK(compare_images(a, b, {.perceptual = threshold}).differing_pixels == expected);
    CHECK(compare_images(a, b, {.perceptual = 0.1}).differing_pixels == at_default);
    ++rows;
  }
  CHECK(rows == 12);
}

}  // namespace pinhole::test
