#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "pinhole/render.hpp"
#include "support/draw_lists.hpp"
#include "support/true_stroke.hpp"

namespace pinhole::test {
namespace {

Image draw(const std::string& scene) {
  return render(parse_scene(scene));
}

int count_dark(const Image& image, int y, int left, int right) {
  return static_cast<int>(std::ranges::count_if(image.row(y).subspan(left, right - left),
                                                [](Rgba8 pixel) { return pixel.r < 128; }));
}

TEST_CASE("pipeline strokes: every style covers the samples inside it, each once") {
  constexpr Size kSize{72, 56};
  constexpr double kSlack = 0.03;
  int covered = 0;
  for (int seed = 0; seed < 300; ++seed) {
    Random random(seed);
    const auto paths = random_paths(random, kSize);
    Stroke stroke = random_stroke(random);
    const bool is_translucent = seed % 2 == 1;
    if (is_translucent) stroke.color.a = 0.6F;
    MeshData mesh = mesh_of(paths);
    if (seed % 4 < 2) {
      for (glm::vec3& position : mesh.positions) position.z = random.real(-100, 100);
    }
    DrawList list = pixel_space(kSize);
    list.samples = 1;
    add_stroked(list, std::move(mesh), stroke);
    const Image image = render_fast(list);
    const TrueStroke truth(paths, stroke);
    int wrong = 0;
    for (int y = 0; y < kSize.height; ++y) {
      for (int x = 0; x < kSize.width; ++x) {
        const double distance = truth.signed_distance({x + 0.5, y + 0.5});
        const int level = image.at(x, y).r;
        const bool is_inked = level == (is_translucent ? 102 : 0);
        covered += is_inked ? 1 : 0;
        if (is_inked ? distance > kSlack : level != 255 || distance < -kSlack) ++wrong;
      }
    }
    CAPTURE(seed);
    REQUIRE(wrong == 0);
  }
  CHECK(covered > 20'000);
}

TEST_CASE("pipeline strokes: the pieces of a wide, finely cut curve leave no crack") {
  for (const Join join : {Join::miter, Join::round, Join::bevel}) {
    Path arc;
    for (int k = 0; k <= 300; ++k) {
      const double angle = 0.3 + k * 0.003;
      arc.points.emplace_back(500 * std::cos(angle) - 253.7, 500 * std::sin(angle) - 253.3);
    }
    DrawList list = pixel_space({200, 200});
    list.samples = 16;
    add_stroked(list, mesh_of({arc}), {.join = join, .width = 400});
    CHECK(std::ranges::count(render_fast(list).pixels(), Rgba8{0, 0, 0, 255}) == 200 * 200);
  }
}

TEST_CASE("pipeline strokes: `hidden` decides what becomes of a line behind faces") {
  // A line at y = 10 passes behind a white panel that spans x from 50 to 150.
  const auto behind_panel = [](std::string_view panel, std::string_view line) {
    const Image image = draw(fmt::format(
        R"({{"size": [200, 40], "camera": {{"type": "pixels"}}, "objects": [
          {{"mesh": {{"positions": [[0, 10, 5], [200, 10, 5]], "lines": [[0, 1]]}},
            "stroke": {{"width": 2, "color": "black" {}}}}},
          {{"mesh": {{"positions": [[50, -5], [150, -5], [150, 45], [50, 45]],
                      "faces": [[0, 1, 2, 3]]}}, "color": "white" {}}}]}})",
        line, panel));
    CHECK(count_dark(image, 10, 0, 49) == 49);
    return count_dark(image, 10, 50, 150);
  };
  CHECK(behind_panel("", "") == 0);
  CHECK(behind_panel(R"(, "fill": false)", "") == 100);
  CHECK(behind_panel(R"(, "fill": false, "stroke": {"hidden": "hide"})", "") == 0);
  CHECK(behind_panel("", R"(, "hidden": "show")") == 100);
  const int dashed = behind_panel("", R"(, "hidden": "dashed")");
  CHECK(dashed > 45);
  CHECK(dashed < 70);
}

TEST_CASE("pipeline strokes: edges never fight with their faces, at any angle or scale") {
  // Nothing can hide the edges of a flat grid, so its faces must not change them.
  for (int seed = 0; seed < 120; ++seed) {
    Random random(seed);
    const double scale = std::pow(10, random.integer(-6, 8));
    const double azimuth = random.real(0, 360);
    const double elevation = seed % 4 == 0 ? random.real(0.2, 5) : random.real(-90, 90);
    const double width = random.real(0.5, 8);
    const auto grid = [&](std::string_view fill) {
      return draw(fmt::format(
          R"({{"size": [120, 90], "camera": {{"type": "{}", "azimuth": {}, "elevation": {}}},
            "objects": [{{"mesh": {{"positions": [[0, 0, 0], [1, 0, 0], [2, 0, 0], [0, 0, 1],
                [1, 0, 1], [2, 0, 1]], "faces": [[0, 1, 4, 3], [1, 2, 5, 4]]}},
              "fill": {}, "shading": "unlit", "color": "white", "transform": [{{"scale": {}}}],
              "stroke": {{"color": "black", "edges": "triangles", "width": {}, "cap": "{}"}}}}]}})",
          seed % 2 == 0 ? "perspective" : "orthographic", azimuth, elevation, fill, scale, width,
          seed % 3 == 0 ? "round" : "butt"));
    };
    CAPTURE(seed);
    const Image lines = grid("false");
    CHECK(std::ranges::any_of(lines.pixels(), [](Rgba8 pixel) { return pixel.r < 255; }));
    CHECK(grid("true") == lines);
  }
}

TEST_CASE("pipeline strokes: a curved surface does not bury its silhouette") {
  for (int seed = 0; seed < 24; ++seed) {
    Random random(seed);
    const double azimuth = random.real(0, 360);
    const double elevation = random.real(-80, 80);
    const auto ink = [&](std::string_view hidden) {
      const Image image = draw(fmt::format(
          R"({{"size": [300, 300], "camera": {{"type": "{}", "azimuth": {}, "elevation": {}}},
            "objects": [{{"mesh": "sphere", "fill": false, "transform": [{{"scale": 1e{}}}],
              "stroke": {{"color": "black", "edges": "features", "width": {}, "cap": "round",
                          "hidden": "{}"}}}}]}})",
          seed % 2 == 0 ? "perspective" : "orthographic", azimuth, elevation, seed % 9 - 4,
          1 + seed % 5, hidden));
      double sum = 0;
      for (const Rgba8 pixel : image.pixels()) sum += 255 - pixel.r;
      return sum / 255;
    };
    CAPTURE(seed);
    CHECK(ink("show") > 700);
    CHECK(ink("hide") >= 0.995 * ink("show"));
  }
}

TEST_CASE("pipeline strokes: hidden edges that fall on one line stay dashed") {
  // Both rims of each cylinder are seen edge-on, twice over, behind a panel.
  const Image image = draw(R"({"size": [200, 60], "camera": {"type": "pixels"}, "objects": [
    {"mesh": "cylinder", "repeat": 3, "fill": false,
     "transform": [{"translate": [100, 30, 200]}, {"scale": ["180 - 17 * i", 40, 100]}],
     "stroke": {"color": "black", "width": 2, "edges": "features", "hidden": "dashed"}},
    {"mesh": "f", "color": "white", "transform": [{"translate": [-50, -50]}, {"scale": 10}]}]})");
  const int dark = count_dark(image, 10, 30, 170);
  CHECK(dark > 70);
  CHECK(dark < 90);
}

TEST_CASE("pipeline strokes: dashes too fine to see are a faint line over what lies behind") {
  DrawList list = pixel_space({16, 16});
  add_stroked(list, mesh_of({{{{0, 8}, {16, 8}}}}), {.width = 4, .dash = {0.01, 0.03}});
  CHECK(render_fast(list).at(8, 8) == Rgba8{191, 191, 191, 255});
}

TEST_CASE("a stroke with dashes of its own is half as wide where hidden") {
  const Image image = draw(R"({"size": [40, 20], "camera": {"type": "pixels"}, "objects": [
    {"mesh": {"positions": [[20, 0], [40, 0], [40, 20], [20, 20]], "faces": [[0, 1, 2, 3]]}, "color": "white"},
    {"mesh": {"positions": [[0, 10, 5], [40, 10, 5]], "lines": [[0, 1]]},
     "stroke": {"color": "black", "width": 4, "dash": [6, 4], "hidden": "dashed"}}]})");
  for (const int y : {8, 9, 10, 11}) {
    CHECK(count_dark(image, y, 0, 20) == 12);
    CHECK(count_dark(image, y, 20, 40) == (y == 9 || y == 10 ? 12 : 0));
  }
}

TEST_CASE("the edges of a mesh with face colours are not white") {
  const auto edges_of = [](const std::string& keys) {
    return draw(R"({"size": [40, 40], "renderer": "canvas", "objects": [{"mesh": "f-solid")" +
                keys + "}]}");
  };
  CHECK(edges_of("") == edges_of(R"(, "color": "#c8c8c8")"));
}

TEST_CASE("faces hide edges in a minute scene too") {
  const auto cube_of = [](const std::string& side) {
    return draw(R"({"size": [40, 40], "samples": 1, "objects": [{"mesh": "cube", "stroke": {},
      "shading": "unlit", "transform": [{"scale": )" +
                side + "}]}]}");
  };
  CHECK(cube_of("1e-40") == cube_of("1"));
}

}  // namespace
}  // namespace pinhole::test
