#include "pinhole/text.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "base/parallel.hpp"
#include "image/overlay.hpp"
#include "pinhole/error.hpp"
#include "pinhole/sheet.hpp"
#include "support/draw_lists.hpp"
#include "text/text_painter.hpp"

namespace pinhole::test {
namespace {

constexpr Rgba8 kPaper{255, 255, 255, 255};

Image written(Size size, std::string_view text, glm::dvec2 at, const TextStyle& style) {
  Image image(size, Channels::rgb, kPaper);
  draw_text(image, text, at, style);
  return image;
}

double ink_area(const Image& image) {
  double area = 0;
  for (const Rgba8 pixel : image.pixels()) area += 1 - pixel.g / 255.0;
  return area;
}

/// At this size a pixel is one unit of the font.
double units_wide(std::string_view text) {
  return measure_text(text, {2048, Anchor::left}).max.x;
}

}  // namespace

TEST_CASE("text has the font's own advances and kerning") {
  CHECK(units_wide("0") == 1303);
  CHECK(units_wide("A") == 1401);
  CHECK(units_wide("AV") == 1401 + 1401 - 131);
  CHECK(units_wide("0\n000\n00") == 3 * 1303);
  CHECK(units_wide("0\t0") == units_wide("0    0"));
  CHECK(units_wide("x\u0302") == units_wide("x"));
}

TEST_CASE("a glyph inks its outline's area at every size") {
  // The letter I is a rectangle of 202 by 1493 units.
  for (const double size : {9.0, 16.0, 37.3, 200.0, 600.0}) {
    const double unit = size / 2048;
    const Image image = written({200, 800}, "I", {100.3, 400}, {size});
    CHECK(ink_area(image) == doctest::Approx(202 * 1493 * unit * unit).epsilon(0.01));
  }
}

TEST_CASE("ink stays in the measured box, which lies on the anchor's side") {
  const std::string_view text = "j R\u0302 θ₁ → ∞\nÅy";
  for (int anchor = 0; anchor <= static_cast<int>(Anchor::bottom_right); ++anchor) {
    const TextStyle style{30, static_cast<Anchor>(anchor)};
    const TextBox box = measure_text(text, style);
    const Image image = written({400, 200}, text, {200, 100}, style);
    int strays = 0;
    for (int y = 0; y < image.height(); ++y) {
      for (int x = 0; x < image.width(); ++x) {
        const bool is_inside =
            x - 198 > box.min.x && x - 201 < box.max.x && y - 98 > box.min.y && y - 101 < box.max.y;
        strays += !is_inside && image.at(x, y) != kPaper ? 1 : 0;
      }
    }
    CHECK(strays == 0);
    CHECK(ink_area(image) > 400);
  }
  CHECK(measure_text("Hi", {16, Anchor::top_left}).min == glm::dvec2(0));
  CHECK(measure_text("Hi", {16, Anchor::bottom_right}).max == glm::dvec2(0));
  CHECK(measure_text("Hi", {16}).min == -measure_text("Hi", {16}).max);
}

TEST_CASE("text that leaves the image is the same where it shows") {
  for (const double size : {40.0, 700.0}) {
    const Image whole = written({500, 300}, "Wg@", {250, 150}, {size});
    const Image part = written({37, 13}, "Wg@", {250 - 230, 150 - 145}, {size});
    int largest = 0;
    for (int y = 0; y < part.height(); ++y) {
      for (int x = 0; x < part.width(); ++x) {
        largest = std::max(largest, std::abs(part.at(x, y).g - whole.at(x + 230, y + 145).g));
      }
    }
    CHECK(largest <= (size < 100 ? 0 : 1));
  }
  CHECK(ink_area(written({8, 8}, "█", {4, 4}, {kMaxTextSize})) == 64);
  CHECK(ink_area(written({8, 8}, "x", {1e300, std::nan("")}, {})) == 0);
  CHECK_THROWS_AS(written({8, 8}, "x", {}, {std::numeric_limits<double>::infinity()}), Error);
}

TEST_CASE("missing glyphs are named, each once") {
  CHECK(missing_glyphs("θ → x₁² ≤ ∞ · ∑\r\n\t").empty());
  CHECK(missing_glyphs("a中文中") == "'中' (U+4E2D), '文' (U+6587)");
  CHECK(missing_glyphs("\x1B[0m") == "U+001B");
  const auto picture = [](std::string_view text) { return written({90, 50}, text, {45, 25}, {}); };
  CHECK(ink_area(picture("中")) > 10);
  CHECK(picture("a\r\nb") == picture("a\nb"));
  CHECK(picture("a\xE2\x82") == picture("a\uFFFD\uFFFD"));
}

TEST_CASE("labels have the same pixels on every instruction set and thread count") {
  Random random(5);
  std::vector<PlacedText> texts;
  for (int k = 0; k < 300; ++k) {
    const Color color{static_cast<float>(random.real(0, 1)), 0.2F, 0.7F, k % 2 == 0 ? 1 : 0.6F};
    texts.push_back(
        {"Pα 17", {random.real(-10, 210), random.real(-10, 160)}, {10.0 + k % 5, {}, color}});
  }
  for (const Channels channels : {Channels::rgb, Channels::rgba}) {
    const Image blank({203, 150}, channels, channels == Channels::rgb ? kPaper : Rgba8{});
    Image one_by_one = blank;
    for (const PlacedText& text : texts) draw_text(one_by_one, text.text, text.at, text.style);
    for (const Simd simd : usable_simd()) {
      for (const int threads : {1, 3}) {
        Image image = blank;
        with_threads(threads, [&] { TextPainter(simd).paint(texts, image); });
        CHECK(count_differences(image, one_by_one) == 0);
      }
    }
  }
}

TEST_CASE("an overlay follows the source-over formula") {
  Random random(9);
  const auto noise = [&](Channels channels) {
    Image image({37, 40}, channels);
    const auto level = [&] { return static_cast<std::uint8_t>(random.real(0, 256)); };
    for (Rgba8& pixel : image.pixels()) {
      pixel = {level(), level(), level(), channels == Channels::rgb ? kPaper.a : level()};
    }
    return image;
  };
  for (const Channels channels : {Channels::rgb, Channels::rgba}) {
    const Image over = noise(Channels::rgba);
    const Image under = noise(channels);
    Image image = under;
    overlay_image(over, {0, 0}, best_simd(), image);
    double worst = 0;
    for (std::size_t k = 0; k < image.pixels().size(); ++k) {
      const Rgba8 top = over.pixels()[k];
      const Rgba8 bottom = under.pixels()[k];
      const double rest = bottom.a * (1 - top.a / 255.0);
      if (top.a + rest == 0) continue;
      const double green = (top.g * top.a + bottom.g * rest) / (top.a + rest);
      worst = std::max({worst, std::abs(image.pixels()[k].g - green),
                        std::abs(image.pixels()[k].a - (top.a + rest))});
    }
    CHECK(worst < 0.501);
  }
}

TEST_CASE("a sheet keeps its pictures whole, each under its label") {
  const Rgba8 red{255, 0, 0, 255};
  const std::array<SheetCell, 3> cells{
      {{Image({120, 40}, Channels::rgb, red), "front"},
       {Image({100, 60}, Channels::rgba, Rgba8{}), "a label that is much too long for its column"},
       {Image({30, 30}, Channels::rgb, red), ""}}};
  const SheetLayout layout = lay_out_sheet(std::array<Size, 3>{{{120, 40}, {100, 60}, {30, 30}}});
  const Image sheet = draw_sheet(cells);
  REQUIRE(sheet.size() == layout.size);
  CHECK(layout.corners == std::vector<glm::ivec2>{{9, 30}, {138, 30}, {9, 120}});
  CHECK(sheet.channels() == Channels::rgba);
  CHECK(std::ranges::count(sheet.pixels(), red) == 120 * 40 + 30 * 30);
  CHECK(std::ranges::count(sheet.pixels(), Rgba8{}) == 100 * 60);
  const auto is_inked = [&](int left, int right) {
    for (int y = 0; y < 30; ++y) {
      for (int x = left; x < right; ++x) {
        if (sheet.at(x, y) != sheet.at(0, 0)) return true;
      }
    }
    return false;
  };
  CHECK(is_inked(9, 40));
  CHECK(is_inked(225, 238));
  CHECK(!is_inked(239, sheet.width()));
  CHECK_THROWS_AS(lay_out_sheet(std::array<Size, 2>{{{9000, 1}, {9000, 1}}}), Error);
}

}  // namespace pinhole::test
