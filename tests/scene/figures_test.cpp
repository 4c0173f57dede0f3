#include <doctest/doctest.h>
#include <fmt/core.h>

#include <glm/geometric.hpp>

#include "base/parallel.hpp"
#include "scene/evaluated.hpp"
#include "support/program.hpp"

namespace pinhole::test {
namespace {

using doctest::Approx;

glm::dvec3 vertex_of(const Evaluated& scene, std::size_t draw, std::size_t vertex) {
  return scene.placed(draw, scene.list.draws.at(draw).mesh->data().positions.at(vertex));
}

}  // namespace

TEST_CASE("braces in text hold an expression and a format") {
  const std::vector<std::pair<std::string_view, std::string_view>> cases{
      {"θ = {30 * t:.0f}°", "θ = 60°"},
      {"{1 / 3} {2e6} {t}", "0.333333 2000000 2"},
      {"{{a}} {{{t}}}", "{a} {2}"},
      {"{t > 1 ? 5 : 6} {t < 1 ? 5 : 6:.1f}", "5 6.0"},
      {"{t:+.2f} {-t:06.1f} {t:4d} {t: d}", "+2.00 -002.0    2  2"},
      {"{-1e-9:.2f} {2.6:d} {0.256:.1%} {1234:.2e} {1234:.2g}", "0.00 3 25.6% 1.23e+03 1.2e+03"},
      {"({x}, {y}, {z})", "(11, 2, 7)"},
      {"a\\nb", "a\nb"}};
  for (const auto& entry : cases) {
    const Evaluated scene(fmt::format(R"({{"params": {{"z": 7}}, "objects": [
      {{"text": "{}", "at": [1, 2, 3], "transform": [{{"translate": [10, 0]}}]}}]}})",
                                      entry.first),
                          2);
    CHECK(scene.list.labels.at(0).text == entry.second);
  }
}

TEST_CASE("labels take the object's colour or the background's opposite, and scale") {
  Scene scene = parse_scene(R"({"background": "navy", "objects": [
    {"text": "a", "size": 10, "offset": [3, -4], "anchor": "top_left"},
    {"color": "red", "opacity": 0.5, "children": [{"text": "{i}", "repeat": 2, "at": ["i", 0]}]}]})");
  scene.scale = 2;
  const std::vector<Label> labels = Evaluated(scene).list.labels;
  REQUIRE(labels.size() == 3);
  CHECK((labels[0].style.color == kWhite && labels[0].style.size == 20 &&
         labels[0].style.anchor == Anchor::top_left));
  CHECK(labels[0].offset == glm::dvec2(6, -8));
  CHECK((labels[2].text == "1" && labels[2].at.x == 1 &&
         labels[2].style.color == Color{1, 0, 0, 0.5}));
  scene.background = Color{0, 0, 0, 0};
  CHECK(Evaluated(scene).list.labels[0].style.color == kBlack);
}

TEST_CASE("screen space is in pixels, unlit, and neither moved by its parent nor framed") {
  const Evaluated scene(R"({"objects": [{"mesh": "cube", "transform": [{"scale": 3}], "children": [
    {"space": "screen", "transform": [{"translate": [200, 150]}], "children": [{"mesh": "circle", "text": "a"}]}]}]})");
  REQUIRE((scene.list.draws.size() == 1 && scene.list.screen.draws.size() == 1));
  const Draw& circle = scene.list.screen.draws[0];
  CHECK(scene.list.screen.view.clip_from_view * circle.world_from_mesh[3] ==
        glm::dvec4(-0.5, 0.5, 0, 1));
  CHECK(circle.mesh->bounds().extent() == glm::dvec3(1, 1, 0));
  CHECK(circle.surface.shading == Shading::unlit);
  CHECK(
      (scene.list.labels.at(0).on_screen && scene.list.labels.at(0).at == glm::dvec3(200, 150, 0)));
  CHECK(scene.scene.content_bounds().max == glm::dvec3(1.5));
}

TEST_CASE("what is hidden is not drawn, framed or worked out") {
  for (const int threads : {1, 3}) {
    with_threads(threads, [] {
      const Evaluated scene(R"j({"objects": [
        {"repeat": 1500, "visible": "mod(i, 3)", "transform": [{"translate": ["i", "1 / mod(i, 3)"]}], "children": [{"mesh": "cube", "text": "{i}"}]},
        {"mesh": "cube", "visible": false, "transform": [{"scale": 1e9}]}]})j");
      REQUIRE((scene.list.draws.size() == 1000 && scene.list.labels.size() == 1000));
      for (int shown = 0; shown < 1000; ++shown) {
        const int index = shown + shown / 2 + 1;
        REQUIRE(scene.placed(shown).x == index);
        REQUIRE(scene.list.labels[shown].text == std::to_string(index));
      }
      CHECK(scene.scene.content_bounds().max.x == 1499.5);
    });
  }
  Evaluated chains(R"({"objects": [{"repeat": 2, "children": [
    {"mesh": "cube", "repeat": 50, "chain": true, "visible": "i != t", "transform": [{"translate": [1, 0]}]}]}]})",
                   45);
  REQUIRE(chains.list.draws.size() == 90);
  for (int link = 0; link < 90; ++link) REQUIRE(chains.placed(link).x == link % 45 + 1);
  chains.go_to(3);
  CHECK(chains.list.draws.size() == 6);
}

TEST_CASE("a repeat takes its count from params, and nested ones see its named index") {
  const Evaluated grid(R"({"params": {"rows": 3, "columns": "rows * 20"}, "objects": [
    {"repeat": "rows", "index": "j", "children": [{"mesh": "cube", "repeat": "columns", "transform": [{"translate": ["i", "j"]}]}]}]})");
  REQUIRE(grid.list.draws.size() == 180);
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 60; ++column) {
      REQUIRE(grid.placed(row * 60 + column) == glm::dvec3(column, row, 0));
    }
  }
}

TEST_CASE("params may be expressions, of the time too, and the new functions take no name away") {
  Scene scene = parse_scene(R"j({"params": {"sign": 2, "b": "sign * sign(-3)", "a": "b * t + 1.e1"},
    "objects": [{"text": "{a} {fract(-0.25)} {smoothstep(1, 3, 1.5)} {hypot(3, 4)} {hypot(1, 2, 2)} {sign(0)}"}]})j");
  CHECK(Evaluated(scene, 3).list.labels[0].text == "4 0.75 0.15625 5 3 0");
  CHECK(Evaluated(scene).scene.moves());
  set_param(scene, "sign", "pi - pi + 1");
  CHECK(Evaluated(scene, 3).list.labels[0].text.starts_with("7 "));
  scene.params["a"] = 5;
  CHECK(Evaluated(scene, 3).list.labels[0].text.starts_with("5 "));
  CHECK(!Evaluated(scene).scene.moves());
  CHECK_THROWS_WITH(set_param(scene, "sing", 1), "unknown param 'sing'; did you mean 'sign'?");
}

TEST_CASE("positions move with the time and differ by copy, and faces are cut anew") {
  const Evaluated scene(
      R"({"meshes": {"dart": {"positions": [[0, 0], [2, "1 - t"], [4, 0], [2, 4]], "faces": [[0, 1, 2, 3]], "face_colors": ["red"]}},
    "objects": [{"mesh": "dart"}, {"mesh": "dart"},
      {"repeat": 40, "mesh": {"positions": [[5e7, 0], ["5e7 + i / 64", "t"]], "lines": [[0, 1]]}, "stroke": {"arrow": "end"}}]})",
      -1);
  CHECK(scene.list.draws[0].mesh == scene.list.draws[1].mesh);
  const MeshData& dart = scene.list.draws[0].mesh->data();
  CHECK(dart.triangle_colors.size() == 2);
  for (const Triangle& corners : dart.triangles) {
    CHECK(glm::cross(dart.positions[corners[1]] - dart.positions[corners[0]],
                     dart.positions[corners[2]] - dart.positions[corners[0]])
              .z > 0);
  }
  for (int copy = 0; copy < 40; ++copy) {
    REQUIRE(vertex_of(scene, 2 + copy, 1) == glm::dvec3(5e7 + copy / 64.0, -1, 0));
  }
  CHECK(scene.list.draws[2].stroke.value_or(Stroke()).arrow == Arrow::end);
}

TEST_CASE("one range makes a curve and two a surface") {
  const Evaluated scene(R"({"params": {"n": 8}, "objects": [
    {"mesh": {"over": {"u": [0, 4, "n"], "v": [-1, 1, 4]}, "position": ["u", "v", "u * v + t"], "color": ["z / 6", 0, 0]}},
    {"repeat": 2, "mesh": {"over": {"t": [0, "1 + i", 64]}, "position": ["t", "i"]}, "points": {"shape": "round"}}]})",
                        2);
  const MeshData& surface = scene.list.draws[0].mesh->data();
  REQUIRE((surface.positions.size() == 45 && surface.triangles.size() == 64));
  for (const glm::vec3& point : surface.positions) REQUIRE(point.z == point.x * point.y + 2);
  CHECK(surface.positions.back() == glm::vec3(4, 1, 6));
  CHECK(surface.colors.back() == Rgba8{255, 0, 0, 255});
  CHECK(surface.uvs[0].back() == glm::vec2(1));
  const Triangle first = surface.triangles[0];
  CHECK(glm::cross(surface.positions[first[1]] - surface.positions[first[0]],
                   surface.positions[first[2]] - surface.positions[first[0]])
            .z > 0);
  CHECK((scene.list.draws[0].surface.color == kWhite && !scene.list.draws[0].stroke));

  CHECK(scene.list.draws[2].mesh->data().lines[0].size() == 65);
  CHECK(vertex_of(scene, 1, 64) == glm::dvec3(1, 0, 0));
  CHECK(vertex_of(scene, 2, 48) == glm::dvec3(1.5, 1, 0));
  CHECK(scene.list.draws[2].points.value_or(Points()).shape == PointShape::round);
}

TEST_CASE("a surface is smooth across its seam, however coarse") {
  const Evaluated tube(
      R"j({"objects": [{"mesh": {"over": {"a": [0, "2 * pi", 6], "b": [0, 1, 1]}, "position": ["cos(a)", "sin(a)", "b"]}}]})j");
  const MeshData& data = tube.list.draws[0].mesh->data();
  REQUIRE(data.normals.size() == 14);
  for (std::size_t k = 0; k < 14; ++k) {
    CHECK(glm::distance(data.normals[k], data.positions[k] * glm::vec3(1, 1, 0)) < 1e-6);
  }
}

TEST_CASE("a trail follows each copy's origin through its parents, from the start") {
  Evaluated orbits(R"({"objects": [{"transform": [{"rotate": "90 * t"}], "children": [
    {"repeat": 2, "color": "red", "trail": {"seconds": 1, "width": 3}, "transform": [{"translate": ["1 + i", 0]}]}]}]})");
  CHECK(orbits.list.draws.empty());
  orbits.go_to(0.5);
  CHECK(vertex_of(orbits, 0, 0) == glm::dvec3(1, 0, 0));
  orbits.go_to(2);
  for (int copy = 0; copy < 2; ++copy) {
    const Draw& draw = orbits.list.draws.at(copy);
    const std::size_t count = draw.mesh->data().positions.size();
    CHECK(count > 100);
    CHECK(vertex_of(orbits, copy, 0) == glm::dvec3(0, 1 + copy, 0));
    CHECK(vertex_of(orbits, copy, count - 1) == glm::dvec3(-1 - copy, 0, 0));
    for (std::size_t k = 0; k < count; ++k) {
      REQUIRE(glm::length(vertex_of(orbits, copy, k)) == Approx(1 + copy));
    }
    CHECK((draw.stroke && draw.stroke->width == 3 && draw.stroke->color == Color{1, 0, 0, 1}));
  }
}

TEST_CASE("a trail has the corners of its keys, breaks where hidden, and can begin early") {
  const Evaluated keyed(
      R"({"objects": [{"trail": {"seconds": 9, "since": -1}, "visible": "t < 1 || t > 2",
    "transform": [{"translate": ["t", {"keys": [[0.3, 0], [0.301, 5], [0.302, 0]]}]}]}]})",
      3);
  const Mesh& path = *keyed.list.draws.at(0).mesh;
  CHECK(path.data().lines.size() == 2);
  CHECK(path.bounds().min.x == -1);
  CHECK(path.bounds().max == glm::dvec3(3, 5, 0));
}

}  // namespace pinhole::test
