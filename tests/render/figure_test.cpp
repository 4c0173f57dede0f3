#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "pinhole/error.hpp"
#include "pinhole/text.hpp"
#include "render/frame_renderer.hpp"
#include "support/draw_lists.hpp"

namespace pinhole::test {
namespace {

constexpr Rgba8 kPaper{255, 255, 255, 255};
constexpr Rgba8 kInk{0, 0, 0, 255};
constexpr std::array kRenderers{RendererKind::pipeline, RendererKind::canvas};

Image drawn(const DrawList& list) {
  Image image;
  FrameRenderer().render(list, image);
  return image;
}

double ink_area(const Image& image) {
  double area = 0;
  for (const Rgba8 pixel : image.pixels()) area += 1 - pixel.g / 255.0;
  return area;
}

MeshData polyline(const std::vector<glm::vec3>& points) {
  MeshData mesh;
  std::vector<VertexIndex> line;
  for (const glm::vec3& point : points) {
    line.push_back(static_cast<VertexIndex>(mesh.positions.size()));
    mesh.positions.push_back(point);
  }
  mesh.lines.add(line);
  return mesh;
}

Image arrow(RendererKind renderer, const std::vector<glm::vec3>& points, const Stroke& stroke) {
  DrawList list = pixel_space({100, 40}, 16);
  list.renderer = renderer;
  add_stroked(list, polyline(points), stroke);
  return drawn(list);
}

}  // namespace

TEST_CASE("an arrow's tip lies on the end of its line") {
  // At width 4 a head is 18 long and 13.5 wide, with its notch 14.4 from the tip.
  const double head = 14.4 * 13.5 / 2;
  const double barbs_on_the_line = 2 * (2 * 2 * 3.6 / 6.75) / 2;
  for (const RendererKind renderer : kRenderers) {
    const std::vector<glm::vec3> line{{10, 20, 0}, {90, 20, 0}};
    const Image end = arrow(renderer, line, {.arrow = Arrow::end, .width = 4});
    CHECK(ink_area(end) ==
          doctest::Approx(4 * (80 - 14.4) + head - barbs_on_the_line).epsilon(0.005));
    CHECK(end.at(90, 20) == kPaper);
    CHECK(end.at(88, 18) == kPaper);
    CHECK(end.at(76, 16) == kInk);
    CHECK(count_differences(
              end, arrow(renderer, {line[1], line[0]}, {.arrow = Arrow::start, .width = 4})) == 0);
    const Image both = arrow(renderer, line, {.arrow = Arrow::both, .width = 4});
    CHECK(both.at(76, 16) == kInk);
    CHECK(both.at(23, 16) == kInk);

    std::vector<glm::vec3> steps;
    for (int x = 10; x <= 90; ++x) steps.emplace_back(x, 20, 0);
    CHECK(count_differences(end, arrow(renderer, steps, {.arrow = Arrow::end, .width = 4})) == 0);
  }
}

TEST_CASE("a short arrow gets a small head, and a translucent one is painted once") {
  for (const RendererKind renderer : kRenderers) {
    const Image tiny = arrow(renderer, {{50, 20, 0}, {56, 20, 0}}, {.arrow = Arrow::both});
    CHECK(ink_area(tiny) > 4);
    for (int y = 0; y < 40; ++y) CHECK((tiny.at(49, y) == kPaper && tiny.at(56, y) == kPaper));
    CHECK(ink_area(arrow(renderer, {{50, 20, 0}, {50, 20, 5}}, {.arrow = Arrow::end})) == 0);

    const Image faint = arrow(renderer, {{10, 9, 0}, {90, 30, 0}},
                              {.color = {0, 0, 0, 0.5F}, .arrow = Arrow::both, .width = 5});
    CHECK(std::ranges::min(faint.pixels(), {}, &Rgba8::g).g >= 127);
  }
}

TEST_CASE("an arrow from behind the camera keeps its head, and one that ends there has none") {
  const auto area = [](Arrow ends) {
    DrawList list = perspective_space({100, 100}, 16, 0.1, 10);
    add_stroked(list, polyline({{1, 0, 1}, {0, 0, -2}}), {.arrow = ends, .width = 2});
    return ink_area(drawn(list));
  };
  CHECK(area(Arrow::end) > area(Arrow::none) + 15);
  CHECK(area(Arrow::start) == area(Arrow::none));
}

TEST_CASE("round points are discs") {
  for (const RendererKind renderer : kRenderers) {
    DrawList list = pixel_space({40, 40}, 16);
    list.renderer = renderer;
    add_draw(list, {.positions = {{20.3, 19.6, 0}}}).points =
        Points{.shape = PointShape::round, .size = 20};
    const Image image = drawn(list);
    CHECK(ink_area(image) == doctest::Approx(100 * std::numbers::pi).epsilon(0.005));
    CHECK(image.at(11, 11) == kPaper);
  }
}

TEST_CASE("a label lies over everything, unless its place is out of sight") {
  for (const RendererKind renderer : kRenderers) {
    DrawList list = perspective_space({100, 100}, 4, 0.1, 10);
    list.renderer = renderer;
    add_stroked(list, polyline({{-1, 0.5, -1}, {1, 0.5, -1}}),
                {.color = {1, 1, 0, 1}, .width = 30});
    Image expected = drawn(list);
    draw_text(expected, "P", {78, 24});
    list.labels = {{"P", {1, 1, -2}, {3, -1}}, {"behind", {0, 0, 1}}, {"beyond", {0, 0, -11}}};
    CHECK(count_differences(drawn(list), expected) == 0);
  }
}

TEST_CASE("panels lie over the draws, and the screen layer over the panels") {
  for (const RendererKind renderer : kRenderers) {
    DrawList list = pixel_space({60, 40});
    list.renderer = renderer;
    add_stroked(list, polyline({{0, 20, 0}, {60, 20, 0}}), {.width = 4});
    DrawList red = pixel_space({20, 60});
    red.background = {1, 0, 0, 1};
    DrawList clear = pixel_space({30, 30});
    clear.background = {0, 0, 0, 0};
    add_stroked(clear, polyline({{-50, 5, 0}, {50, 5, 0}}), {.width = 2});
    list.panels = {{{-5, -5}, red}, {{40, 0}, clear}};

    DrawList top = pixel_space(list.size);
    add_stroked(top, polyline({{10, 0, 9}, {10, 40, 9}}), {.color = {0, 0, 1, 1}, .width = 2});
    list.screen = {top.view, top.lighting, top.draws};

    const Image image = drawn(list);
    CHECK(image.at(14, 20) == Rgba8{255, 0, 0, 255});
    CHECK(image.at(15, 20) == kInk);
    CHECK(image.at(50, 20) == kInk);
    CHECK(image.at(40, 5) == kInk);
    CHECK(image.at(39, 5) == kPaper);
    CHECK(image.at(10, 20) == Rgba8{0, 0, 255, 255});
  }
}

TEST_CASE("passes and the probe find what a panel shows") {
  const auto square = [](Size size, float side, std::uint16_t id) {
    DrawList list = pixel_space(size);
    add_draw(list,
             {.positions = {{0, 0, 1}, {side, 0, 1}, {side, side, 1}, {0, side, 1}},
              .triangles = {{0, 1, 2}, {0, 2, 3}}},
             {1, 0, 0, 1})
        .id = id;
    return list;
  };
  DrawList list = square({60, 60}, 60, 1);
  list.panels = {{{10, 10}, square({20, 20}, 10, 2)}, {{40, 40}, square({30, 30}, 10, 3)}};
  list.panels[1].list.background.a = 0;
  list.labels = {{"█", {45, 45, 0}, {}, {8}}};

  FrameRenderer renderer;
  Image image;
  Passes passes;
  renderer.render(list, image, {.id = true}, passes);
  const auto id_on_diagonal = [&](std::size_t k) { return passes.id[61 * k]; };
  CHECK(std::array<int, 5>{id_on_diagonal(5), id_on_diagonal(15), id_on_diagonal(25),
                           id_on_diagonal(45), id_on_diagonal(55)} == std::array{1, 2, 0, 3, 1});
  CHECK(passes.depth.empty());

  const FrameProbe under_label = renderer.probe(list, {45, 45});
  CHECK(under_label.list == &list.panels[1].list);
  CHECK(under_label.corner == glm::ivec2(40, 40));
  CHECK(under_label.pixel.color == Rgba8{255, 0, 0, 255});
  CHECK(under_label.color == kInk);
  CHECK(under_label.under_label);
  CHECK(renderer.probe(list, {55, 55}).list == &list);
  CHECK(!renderer.probe(list, {55, 55}).under_label);
  CHECK_THROWS_AS(renderer.probe(list, {60, 0}), Error);
  list.renderer = RendererKind::canvas;
  CHECK_THROWS_AS(renderer.render(list, image, {.id = true}, passes), Error);
}

}  // namespace pinhole::test
