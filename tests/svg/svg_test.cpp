#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/ext/matrix_transform.hpp>

#include "base/parallel.hpp"
#include "io/svg/svg_file.hpp"
#include "pinhole/figure.hpp"
#include "pinhole/image_io.hpp"
#include "render/frame_renderer.hpp"
#include "support/draw_lists.hpp"
#include "support/program.hpp"

namespace pinhole::test {
namespace {

/// The share of pixels that `rsvg-convert` draws more than `levels` from the expected ones.
double share_off(const std::string& svg, const Image& expected, int levels) {
  const TemporaryFolder folder;
  folder.write("figure.svg", svg);
  const Outcome outcome = run(folder, "rsvg-convert figure.svg -o figure.png");
  INFO(outcome.err);
  REQUIRE(outcome.status == 0);
  const Image drawn = load_image(folder / "figure.png");
  REQUIRE(drawn.size() == expected.size());
  std::size_t off = 0;
  for (std::size_t k = 0; k < drawn.pixels().size(); ++k) {
    const Rgba8 ours = expected.pixels()[k];
    const Rgba8 theirs = drawn.pixels()[k];
    const auto apart = [&](std::uint8_t Rgba8::*channel) {
      return std::abs(ours.*channel * ours.a - theirs.*channel * theirs.a) / 255;
    };
    const int distance = std::max(
        {apart(&Rgba8::r), apart(&Rgba8::g), apart(&Rgba8::b), std::abs(ours.a - theirs.a)});
    off += distance > levels ? 1 : 0;
  }
  return static_cast<double>(off) / static_cast<double>(drawn.pixels().size());
}

Scene scene_of(const std::string& keys) {
  return parse_scene(R"({"size": [300, 240], "samples": 16, )" + keys + "}", source_path("scenes"));
}

/// Small figures are held far more closely than users are promised, and faint colours too.
std::string checked_svg(const std::string& keys) {
  const Scene scene = scene_of(keys);
  std::string svg = render_svg(scene);
  const Image expected = render(scene);
  CHECK(share_off(svg, expected, 96) < 0.0006);
  CHECK(share_off(svg, expected, 16) < 0.04);
  return svg;
}

bool has_bitmap(const std::string& svg) {
  return contains(svg, "<image");
}

}  // namespace

TEST_CASE("each example is the same figure as an SVG" * needs_program("rsvg-convert")) {
  for (const auto& entry : std::filesystem::directory_iterator(source_path("scenes"))) {
    if (entry.path().extension() != ".json") continue;
    INFO(entry.path().filename().string());
    const Scene scene = load_scene(entry.path());
    CHECK(share_off(render_svg(scene, 0.3), render(scene, 0.3), 96) <= 0.004);
  }
}

TEST_CASE("SVG removes or dashes hidden lines" * needs_program("rsvg-convert")) {
  for (const std::string hidden : {"hide", "dashed", "show"}) {
    for (const std::string camera : {"perspective", "orthographic"}) {
      INFO(hidden, " ", camera);
      CHECK(!has_bitmap(checked_svg(fmt::format(R"("camera": {{"type": "{}"}}, "objects": [
        {{"model": "bracket.obj", "fill": false,
          "stroke": {{"edges": "features", "width": 2, "cap": "round", "hidden": "{}"}}}}])",
                                                camera, hidden))));
    }
  }
}

TEST_CASE("SVG cuts fills that pass through each other" * needs_program("rsvg-convert")) {
  CHECK(!has_bitmap(checked_svg(R"("objects": [{"shading": "flat", "children": [
    {"mesh": "cube", "color": "red", "stroke": {"color": "black", "width": 2}},
    {"mesh": "cube", "color": "lime", "transform": [{"rotate_y": 40}, {"rotate_x": 35}]},
    {"mesh": "cone", "color": "blue", "transform": [{"scale": [0.7, 2.2, 0.7]}]},
    {"mesh": "cube", "color": "#ffcc0080", "transform": [{"scale": [2.2, 0.3, 0.5]}]}]}])")));
}

TEST_CASE("SVG layers translucent faces by depth" * needs_program("rsvg-convert")) {
  const std::string planes = R"("objects": [
    {"mesh": "plane", "repeat": 3, "color": ["i == 0", "i == 1", "i == 2", 0.8], "shading": "unlit",
     "transform": [{"rotate_y": "60 * i + 10"}, {"rotate_x": 90}, {"scale": [2.2, 1, 1.2]}]})";
  CHECK(!has_bitmap(checked_svg(planes + "]")));
  checked_svg(planes + R"(, {"mesh": "axes", "stroke": {"width": 3}},
    {"mesh": "sphere", "color": "gold", "opacity": 0.8, "transform": [{"translate": [0.5, 0.4]}]}])");
}

TEST_CASE("SVG keeps the order of a 2D scene" * needs_program("rsvg-convert")) {
  const std::string svg = checked_svg(R"("camera": {"type": "pixels"}, "background": "transparent",
    "objects": [
    {"mesh": "f", "color": "red", "stroke": {"width": 9}, "transform": [{"translate": [30, 30]}]},
    {"mesh": "f", "color": "#0000ff80", "transform": [{"translate": [50, 40]}, {"rotate": 9}]},
    {"mesh": "f", "color": "lime", "transform": [{"translate": [70, 20, 5]}]},
    {"mesh": {"positions": [[160, 20], [290, 60], [190, 220]], "faces": [[0, 1, 2]],
              "colors": ["red", "lime", "blue"]}}])");
  CHECK(!has_bitmap(svg));
  // One outline, not the triangles that it was cut into.
  CHECK(
      contains(svg, R"(<path fill="#ff0000" d="M30 30L130 30L130 60L60 60L60 90L100 90L100 120)"));
}

TEST_CASE("SVG puts smooth faces in one picture beneath" * needs_program("rsvg-convert")) {
  const std::string svg = checked_svg(R"("objects": [
    {"mesh": "sphere", "color": "yellow", "shading": "smooth"},
    {"mesh": "cube", "color": "blue", "shading": "unlit", "stroke": {"color": "red", "width": 2},
     "transform": [{"scale": [1.4, 0.1, 1.4]}]}])");
  CHECK(has_bitmap(svg));
  CHECK(svg.find("<image") == svg.rfind("<image"));
  CHECK(contains(svg, R"(fill="#0000ff")"));
}

TEST_CASE("SVG puts the nearer of two lines on top" * needs_program("rsvg-convert")) {
  checked_svg(R"("camera": {"eye": [0, 0, 3], "target": [0, 0, 0]}, "objects": [
    {"mesh": {"positions": [[-1, -1, 0.5], [1, 1, 0.5], [0, 1, -1], [0, -1, -1]],
              "lines": [[0, 1], [2, 3]]}, "color": "red", "stroke": {"width": 16}},
    {"mesh": {"positions": [[-9, 0.3, 0], [9, 0.3, 0]], "lines": [[0, 1]]},
     "color": "blue", "stroke": {"width": 16}}])");
}

TEST_CASE("users' text stays text in an SVG" * needs_program("rsvg-convert")) {
  DrawList list = pixel_space({400, 60});
  list.labels = {{"</text><script>a & b  θ\x01\xFF\n]]>", {200, 30, 0}}};
  const std::string svg = encode_svg(list, best_simd());
  CHECK(contains(svg, ">&lt;/text&gt;&lt;script&gt;a &amp; b  θ\uFFFD\uFFFD</text>"));
  CHECK(contains(svg, ">]]&gt;</text>"));
  CHECK(share_off(svg, Image(list.size, Channels::rgb, {255, 255, 255, 255}), 96) > 0.005);
}

TEST_CASE("random tangles are the same figures as SVGs" * needs_program("rsvg-convert")) {
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    INFO("seed ", seed);
    Random random(seed);
    DrawList list = perspective_space({400, 300}, 16, 0.5, 20);
    list.lighting.lamps.push_back({});
    for (int k = 0; k < 5; ++k) {
      MeshData mesh{.triangles = {{0, 1, 2}, {2, 1, 3}}};
      // Some corners lie behind the camera, or beyond the far plane.
      for (int corner = 0; corner < 4; ++corner) {
        const double reach = random.chance(0.1) ? 30 : 2;
        mesh.positions.emplace_back(random.real(-reach, reach), random.real(-reach, reach),
                                    random.real(-reach, reach) - 3);
      }
      mesh.lines.add(std::array<VertexIndex, 3>{0, 3, 1});
      const auto level = [&] { return static_cast<float>(random.real(0, 1)); };
      Draw& draw = add_draw(list, std::move(mesh), {level(), level(), level(), k == 2 ? 0.6F : 1});
      draw.surface.shading = k % 2 == 0 ? Shading::flat : Shading::unlit;
      if (k == 3 && seed % 2 == 0) draw.depth_test = DepthTest::always;
      if (k == 0) continue;
      draw.stroke = Stroke{.color = {level(), 0, level(), 1},
                           .hidden = static_cast<Hidden>((seed + k) % 4),
                           .arrow = Arrow::end,
                           .width = random.real(0.5, 2)};
    }
    Image expected;
    FrameRenderer().render(list, expected);
    CHECK(share_off(encode_svg(list, best_simd()), expected, 96) <= 0.004);
  }
}

TEST_CASE("an SVG grows no faster than its edges, and is the same on any number of threads") {
  const auto bytes_per_triangle = [](int rings) {
    Random random(3);
    DrawList list = perspective_space({400, 400}, 4, 0.1, 10);
    for (const float x : {-0.4F, 0.4F}) {
      Draw& draw = add_draw(list, bumpy_ball(rings, rings, random), {0.5F + x, 0.5F, 0.5F, 1});
      draw.world_from_mesh = glm::translate(glm::dmat4(1), {x, 0, -2.5});
      draw.stroke = Stroke{.hidden = Hidden::dashed};
    }
    std::string svg;
    with_threads(1, [&] { svg = encode_svg(list, best_simd()); });
    with_threads(3, [&] { CHECK(svg == encode_svg(list, best_simd())); });
    return static_cast<double>(svg.size()) / (rings * rings);
  };
  CHECK(bytes_per_triangle(32) < 1.1 * bytes_per_triangle(10));
}

TEST_CASE("the program writes technical figures and 2D scenes with no bitmap") {
  const TemporaryFolder folder;
  const Outcome outcome = run(folder, R"(set -e; cd "$SOURCE/scenes"; out=$OLDPWD
    pinhole render bracket.obj --style technical -o "$out/technical.svg"
    pinhole render bracket-views.json -o "$out/views.svg"
    pinhole render transform-order.json -o "$out/order.svg")");
  REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
  for (const char* name : {"technical.svg", "views.svg", "order.svg"}) {
    const std::string svg = read_text(folder / name);
    CHECK(contains(svg, "<path"));
    CHECK(!has_bitmap(svg));
  }
  CHECK(contains(read_text(folder / "views.svg"), ">Isometric</text>"));
}

}  // namespace pinhole::test
