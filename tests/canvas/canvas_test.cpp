#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "base/parallel.hpp"
#include "canvas/canvas_renderer.hpp"
#include "support/draw_lists.hpp"
#include "support/true_stroke.hpp"

namespace pinhole::test {
namespace {

Image paint(const DrawList& list, Simd simd = best_simd()) {
  Image image(list.size, Channels::rgba);
  CanvasRenderer(simd).render(list, image);
  return image;
}

Image paint(Size size, const std::vector<Path>& paths, const Stroke& stroke) {
  DrawList list = pixel_space(size);
  add_stroked(list, mesh_of(paths), stroke);
  return paint(list);
}

bool is_all(const Image& image, Rgba8 color) {
  return std::ranges::count(image.pixels(), color) == std::ssize(image.pixels());
}

constexpr Rgba8 kPaper{255, 255, 255, 255};
constexpr Rgba8 kInk{0, 0, 0, 255};

TEST_CASE("canvas: random paths are within 20 levels of their true coverage") {
  constexpr Size kSize{40, 37};
  double worst = 0;
  double sum = 0;
  int inked = 0;
  for (int seed = 0; seed < 150; ++seed) {
    Random random(seed);
    const auto paths = random_paths(random, kSize);
    const Stroke stroke = random_stroke(random);
    const Image image = paint(kSize, paths, stroke);
    const TrueStroke truth(paths, stroke);
    for (int y = 0; y < kSize.height; ++y) {
      for (int x = 0; x < kSize.width; ++x) {
        const double expected = 255 * truth.coverage(x, y);
        const double actual = 255 - image.at(x, y).r;
        if (expected == 0 && actual == 0) continue;
        worst = std::max(worst, std::abs(actual - expected));
        sum += std::abs(actual - expected);
        ++inked;
      }
    }
    CAPTURE(seed);
    REQUIRE(worst <= 20);
  }
  CHECK(inked > 10'000);
  CHECK(sum / inked < 1);
}

TEST_CASE("canvas: every instruction set and thread count gives the same pixels") {
  DrawList list = pixel_space({211, 157});
  list.background = {0.2F, 0.4F, 0.6F, 0.5F};
  Random random(7);
  for (int object = 0; object < 60; ++object) {
    Stroke stroke = random_stroke(random);
    stroke.color = {0.9F, static_cast<float>(random.real(0, 1)), 0.3F, object % 2 == 0 ? 1 : 0.6F};
    stroke.uses_vertex_colors = object % 3 == 0;
    MeshData mesh = mesh_of(random_paths(random, list.size));
    // One mesh is large enough for several threads to stroke it.
    const int vertices = object == 3 || object == 4 ? 6000 : 6;
    if (vertices > 6) stroke = {.uses_vertex_colors = object == 3, .width = 0.2};
    for (int k = 0; k < vertices; ++k) {
      const auto index = static_cast<VertexIndex>(mesh.positions.size());
      const glm::vec3 step{random.real(-9, 9), random.real(-9, 9), 0};
      const glm::vec3 anywhere{random.real(0, 211), random.real(0, 157), 0};
      mesh.positions.push_back(k % 3 == 0 ? anywhere : mesh.positions.back() + step);
      if (k % 3 == 2) mesh.triangles.push_back({index - 2, index - 1, index});
    }
    for (std::size_t k = 0; k < mesh.positions.size(); ++k) {
      const auto level = static_cast<std::uint8_t>(random.integer(0, 255));
      mesh.colors.push_back({level, 200, static_cast<std::uint8_t>(255 - level), 255});
    }
    add_stroked(list, std::move(mesh), stroke).points = Points{kWhite, object % 2 == 0};
  }
  const Image expected = paint(list);
  for (const Simd simd : usable_simd()) {
    for (const int threads : {1, 2, 7}) {
      CAPTURE(simd_name(simd));
      with_threads(threads, [&] { CHECK(paint(list, simd) == expected); });
    }
  }
}

TEST_CASE("canvas: a line by itself covers what it covers in a union, however far it reaches") {
  constexpr Size kSize{100, 70};
  Random random(11);
  for (int round = 0; round < 300; ++round) {
    CAPTURE(round);
    const glm::dvec2 middle{random.real(0, kSize.width), random.real(0, kSize.height)};
    const auto any_step = [&] { return random.real(-1, 1) * (1 << random.integer(0, 13)); };
    const glm::dvec2 step{any_step(), any_step()};
    const Path line{{middle - step, middle + step}};
    const Stroke stroke{.color = {0.9F, 0.1F, 0.3F, 0.7F}, .width = random.real(0.5, 40)};
    const Image alone = paint(kSize, {line}, stroke);
    CHECK(alone == paint(kSize, {line, line}, stroke));
  }
}

TEST_CASE("canvas: an object's overlaps paint once, and two objects' twice") {
  const Path level{{{0, 8}, {16, 8}}};
  const Path upright{{{8, 0}, {8, 16}}};
  const Stroke grey{.color = {0, 0, 0, 0.6F}, .width = 4};
  CHECK(paint({16, 16}, {level, upright}, grey).at(8, 8).r == 102);
  DrawList list = pixel_space({16, 16});
  add_stroked(list, mesh_of({level}), grey);
  add_stroked(list, mesh_of({upright}), grey);
  CHECK(paint(list).at(8, 8).r == 41);

  const Path half_covering{{{0, 8.25}, {16, 8.25}}};
  CHECK(paint({16, 16}, {half_covering, half_covering}, {.width = 0.5}).at(3, 8).r == 128);
}

TEST_CASE("canvas: a transparent background keeps the stroke's colour in its soft edge") {
  DrawList list = pixel_space({16, 16});
  list.background = {0, 0, 0, 0};
  add_stroked(list, mesh_of({{{{0, 8}, {16, 8}}}}), {.color = {1, 0.8F, 0.2F, 1}, .width = 2.5});
  const Image image = paint(list);
  CHECK(image.at(4, 8) == Rgba8{255, 204, 51, 255});
  CHECK(image.at(4, 9) == Rgba8{255, 204, 51, 64});
  CHECK(image.at(4, 10) == Rgba8{0, 0, 0, 0});
}

TEST_CASE("canvas: vertex colours blend along a line, and the later segment lies on top") {
  MeshData mesh = mesh_of({{{{0, 4}, {128, 4}}}, {{{100, 0}, {100, 8}}}});
  mesh.colors = {{255, 0, 0, 255}, {0, 0, 255, 255}, {0, 255, 0, 255}, {0, 255, 0, 255}};
  DrawList list = pixel_space({128, 8});
  add_stroked(list, std::move(mesh), {.color = kWhite, .uses_vertex_colors = true, .width = 2});
  const Image image = paint(list);
  for (int x = 0; x < 99; ++x) {
    CHECK(std::abs(image.at(x, 4).b - 255 * (x + 0.5) / 128) <= 1);
    CHECK(image.at(x, 4).g == 0);
  }
  CHECK(image.at(100, 4) == Rgba8{0, 255, 0, 255});
}

TEST_CASE("canvas: it reports whether anything was inked, frame after frame") {
  CanvasRenderer renderer(best_simd());
  Image image({16, 16}, Channels::rgb);
  for (const double y : {8.0, -2.0, 15.0}) {
    DrawList list = pixel_space(image.size());
    add_stroked(list, mesh_of({{{{0, y}, {16, y}}}}), {});
    CHECK(renderer.render(list, image) == (y > 0));
    CHECK(is_all(image, kPaper) == (y < 0));
  }
}

TEST_CASE("canvas: huge lines, tiny dashes and huge widths") {
  constexpr Size kSize{64, 32};
  const Stroke dashed{.width = 2, .dash = {5, 3}};
  const Image short_line = paint(kSize, {{{{0, 8}, {64, 8}}}}, dashed);
  for (const double far : {0x1p20, 0x1p28}) {
    CHECK(paint(kSize, {{{{-far, 8}, {far, 8}}}}, dashed) == short_line);
  }
  for (const double far : {1e6, 1e12, 1e30}) {
    CHECK(paint(kSize, {{{{0, 8}, {far, 8}}}}, dashed) == short_line);
    CHECK(paint(kSize, {{{{-far, 8}, {far, 8}}}}, {.width = 2}).at(9, 8) == kInk);
    CHECK(!is_all(paint(kSize, {{{{-far, 8}, {far, 8}}}}, dashed), kPaper));
  }

  const Path line{{{-1e6, 8}, {1e6, 8}}};
  CHECK(paint(kSize, {line}, {.width = 2, .dash = {0.001, 0.003}}).at(9, 8).r == 191);
  CHECK(paint(kSize, {line}, {.cap = Cap::round, .width = 2, .dash = {0.001}}).at(9, 8) == kInk);

  const Path bend{{{10, 10}, {20, 12}, {11, 15}}};
  for (const Cap cap : {Cap::round, Cap::square}) {
    CHECK(is_all(paint(kSize, {bend}, {.cap = cap, .join = Join::round, .width = 1e4}), kInk));
    CHECK(is_all(paint(kSize, {line}, {.cap = cap, .width = 1e4, .dash = {1}}), kInk));
  }
  const Image rim = paint(kSize, {{{{5032, 16}, {9000, 16}}}}, {.cap = Cap::round, .width = 1e4});
  CHECK(rim.at(30, 16) == kPaper);
  CHECK(rim.at(33, 16) == kInk);
}

TEST_CASE("canvas: a shallow line stays whole across the widest image") {
  const Image image = paint({kMaxImageSide, 8}, {{{{-3000, 3}, {20'000, 5}}}}, {.width = 1});
  int worst = 0;
  for (int x = 0; x < kMaxImageSide; ++x) {
    int ink = 0;
    for (int y = 0; y < 8; ++y) ink += 255 - image.at(x, y).r;
    worst = std::max(worst, std::abs(ink - 255));
  }
  CHECK(worst <= 5);
}

}  // namespace
}  // namespace pinhole::test
