#include <doctest/doctest.h>
#include <fmt/core.h>

#include <glm/geometric.hpp>
#include <numbers>

#include "base/parallel.hpp"
#include "model/model.hpp"
#include "pinhole/image_io.hpp"
#include "scene/evaluated.hpp"
#include "scene/objects/builtin_meshes.hpp"
#include "support/program.hpp"

namespace pinhole::test {
namespace {

using doctest::Approx;

Stroke stroke_of(const Draw& draw) {
  REQUIRE(draw.stroke.has_value());
  return draw.stroke.value_or(Stroke());
}

Points points_of(const Draw& draw) {
  REQUIRE(draw.points.has_value());
  return draw.points.value_or(Points());
}

}  // namespace

TEST_CASE("nested repeats come in order, each i belonging to where it is written") {
  for (const int threads : {1, 2, 7}) {
    with_threads(threads, [] {
      const Evaluated grid(R"({"objects": [
        {"mesh": "f", "repeat": 37, "color": ["i / 64", 0, 0], "transform": [{"translate": ["i", 0]}], "children": [
          {"transform": [{"translate": [0, 0, "i"]}], "children": [
            {"mesh": "cube", "repeat": 45, "transform": [{"translate": [0, "1 + i"]}]}]},
          {"mesh": "cube", "repeat": 0},
          {"mesh": "cube", "transform": [{"translate": [0, -1]}]}]}]})");
      REQUIRE(grid.list.draws.size() == 37 * 47);
      for (int index = 0; index < 37 * 47; ++index) {
        const int outer = index / 47;
        const int inner = index % 47;
        const glm::dvec3 expected(outer, inner == 46 ? -1 : inner, inner % 46 == 0 ? 0 : outer);
        REQUIRE(grid.placed(index) == expected);
        REQUIRE(grid.list.draws[index].surface.color.r == outer / 64.0F);
      }
    });
  }
}

TEST_CASE("each link of a chain hangs from the one before") {
  const Evaluated arms(
      R"({"objects": [{"repeat": 3, "transform": [{"translate": [0, "i"]}], "children": [
    {"mesh": "cube", "repeat": 700, "chain": true, "opacity": "i == 40 ? 0.5 : 1", "transform": [{"translate": ["i", 0]}]}]}]})");
  for (int index = 0; index < 2100; ++index) {
    const int arm = index / 700;
    const int link = index % 700;
    REQUIRE(arms.placed(index) == glm::dvec3(0.5 * link * (link + 1), arm, 0));
    REQUIRE(arms.list.draws[index].surface.color.a == (link < 40 ? 1 : 0.5));
  }
}

TEST_CASE("styles are inherited, replaced whole, reset by null, and opacity multiplies") {
  const Evaluated family(R"({"objects": [
    {"color": "red", "opacity": 0.5, "cull": "back", "stroke": {"width": 5, "cap": "round"}, "children": [
      {"mesh": "cube", "opacity": 0.5},
      {"mesh": "cube", "stroke": {"color": "blue"}},
      {"mesh": "cube", "stroke": null, "color": null, "opacity": null, "cull": null}]}]})");
  const std::vector<Draw>& draws = family.list.draws;
  CHECK(draws[0].surface.color == Color{1, 0, 0, 0.25});
  CHECK(draws[0].surface.cull == Cull::back);
  CHECK(stroke_of(draws[0]).color == Color{0, 0, 0, 0.25});
  CHECK(stroke_of(draws[0]).width == 5);
  CHECK(stroke_of(draws[1]).color == Color{0, 0, 1, 0.5});
  CHECK(stroke_of(draws[1]).width == 1);
  CHECK(stroke_of(draws[1]).cap == Cap::butt);
  CHECK(!draws[2].stroke);
  CHECK(to_rgba8(draws[2].surface.color) == Rgba8{200, 200, 200, 255});
  CHECK(draws[2].surface.cull == Cull::none);
}

TEST_CASE("defaults follow the mesh, the camera and the renderer, and scale with the picture") {
  Scene scene = parse_scene(R"({"camera": {"type": "pixels"}, "objects": [
    {"mesh": "f-solid"}, {"mesh": "axes"}, {"mesh": {"positions": [[1, 2]]}, "color": "red"},
    {"mesh": "f", "color": "lime", "fill": false, "stroke": {"dash": [4, 1], "dash_offset": 2}}]})");
  scene.scale = 3;
  const Evaluated large(scene);
  const std::vector<Draw>& draws = large.list.draws;
  CHECK(large.list.size == Size{2400, 1800});
  CHECK(draws[0].surface.color == kWhite);
  CHECK(draws[0].surface.shading == Shading::unlit);
  CHECK((!draws[0].stroke && !draws[0].points));
  CHECK(stroke_of(draws[1]).uses_vertex_colors);
  CHECK(stroke_of(draws[1]).width == 3);
  CHECK(points_of(draws[2]).size == 6);
  CHECK(points_of(draws[2]).color == Color{1, 0, 0, 1});
  CHECK(stroke_of(draws[3]).color == Color{0, 1, 0, 1});
  CHECK(stroke_of(draws[3]).dash == std::vector<double>{12, 3});
  CHECK(stroke_of(draws[3]).dash_offset == 6);

  scene.renderer = RendererKind::canvas;
  CHECK(stroke_of(Evaluated(scene).list.draws[0]).edges == Edges::polygons);
}

TEST_CASE("a model's materials, lines and clips reach the draws") {
  MeshData data = make_builtin_mesh("cube", false)->data();
  data.origin = {100, 0, 0};
  data.lines.add(std::array<VertexIndex, 2>{0, 7});
  const auto material =
      std::make_shared<Material>(Material{.color = Color{0.5, 1, 1, 1}, .single_sided = true});
  const ModelPart rest{std::make_shared<Mesh>(data), glm::dmat4(1), material};
  const auto rise = [rest](double seconds) {
    ModelPart part = rest;
    part.model_from_mesh[3].y = seconds;
    return std::vector{part};
  };
  const ModelPtr model = std::make_shared<Model>(Model{{rest}, {{"Rise", 2, rise}}});

  Scene scene{.objects = {{.shape = model, .color = Color{0.5, 0.5, 0.5, 1}}}};
  const Evaluated still(scene, 1);
  CHECK(!still.scene.is_animated());
  CHECK(still.placed(0) == glm::dvec3(100, 0, 0));
  CHECK(still.list.draws[0].surface.color == Color{0.25, 0.5, 0.5, 1});
  CHECK(still.list.draws[0].surface.cull == Cull::back);
  CHECK(stroke_of(still.list.draws[0]).edges == Edges::none);

  scene.objects[0].clip = "Rise";
  CHECK(Evaluated(scene).scene.frame_count() == 60);
  CHECK(Evaluated(scene, 1.5).placed(0) == glm::dvec3(100, 1.5, 0));
  CHECK(Evaluated(scene, 2.5).placed(0) == glm::dvec3(100, 0.5, 0));
  scene.objects[0].clip = "rise";
  CHECK_THROWS_WITH(Evaluated{scene},
                    "objects[0].clip: the model has no clip 'rise'; did you mean 'Rise'?");
}

TEST_CASE("each file is loaded once, relative to the scene") {
  const TemporaryFolder folder;
  folder.write("my parts/tri.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  save_image(Image({2, 2}, Channels::rgb, {1, 2, 3, 255}), folder / "my parts/t.png");
  const Scene scene = load_scene(folder.write("scenes/s.json", R"({"objects": [
    {"model": "../my parts/tri.obj"}, {"model": "..\\my parts\\.\\tri.obj"},
    {"mesh": "cube", "texture": "../my parts/t.png"},
    {"mesh": "sphere", "texture": "../my parts/t.png", "filter": "nearest"}]})"));
  CHECK(scene.files.size() == 3);
  const Evaluated loaded(scene);
  const std::vector<Draw>& draws = loaded.list.draws;
  CHECK(draws[0].mesh == draws[1].mesh);
  CHECK(draws[2].surface.material->map(MapSlot::color)->texture ==
        draws[3].surface.material->map(MapSlot::color)->texture);
  CHECK(draws[2].surface.color == kWhite);
  CHECK(draws[3].surface.material->map(MapSlot::color)->mip == MipFilter::none);
}

TEST_CASE("the built-in solids are wound outward and have their true volumes") {
  constexpr double kPi = std::numbers::pi;
  const std::vector<std::pair<std::string_view, double>> volumes{
      {"f-solid", 30 * (150 * 30 + 70 * 30 + 40 * 30)},
      {"cube", 1},
      {"sphere", kPi / 6},
      {"cylinder", kPi / 4},
      {"cone", kPi / 12},
      {"torus", 2 * kPi * kPi * 0.35 * 0.15 * 0.15}};
  for (const auto& entry : volumes) {
    for (const bool for_texture : {false, true}) {
      CAPTURE(entry.first);
      const MeshPtr mesh = make_builtin_mesh(entry.first, for_texture);
      const MeshData& data = mesh->data();
      double volume = 0;
      for (const Triangle& corners : data.triangles) {
        const glm::dvec3 a = data.positions[corners[0]];
        const glm::dvec3 normal = glm::cross(glm::dvec3(data.positions[corners[1]]) - a,
                                             glm::dvec3(data.positions[corners[2]]) - a);
        volume += glm::dot(a - 7.0, normal) / 6;
        REQUIRE(glm::length(normal) > 1e-6);
        if (!data.normals.empty()) {
          REQUIRE(glm::dot(normal, glm::dvec3(data.normals[corners[0]])) > 0);
        }
      }
      CHECK(volume / entry.second == Approx(1).epsilon(0.01));
    }
  }
}

TEST_CASE("lights reach the viewer's space under every camera") {
  const auto lamp_under = [](std::string_view camera, std::string_view light) {
    return Evaluated(fmt::format(R"({{"camera": {}, "lights": [{}]}})", camera, light))
        .list.lighting.lamps.at(0);
  };
  const std::string_view side = R"({"eye": [5, 0, 0], "target": [0, 0, 0]})";
  CHECK(lamp_under(side, R"({"direction": [-2, 0, 0]})").vector == glm::dvec3(0, 0, 1));
  CHECK(lamp_under(side, R"({"position": [0, 1, -2]})").vector == glm::dvec3(2, 1, -5));
  CHECK(lamp_under(side, R"({"direction": [-2, 0, 0], "space": "camera"})").vector ==
        glm::dvec3(1, 0, 0));
  CHECK(lamp_under(R"({"type": "pixels"})", R"({"direction": [0, 3, 4]})").vector ==
        glm::dvec3(0, 0.6, 0.8));
  CHECK(lamp_under(R"({"type": "matrix"})", R"({"direction": [0, 3, 4]})").vector ==
        glm::dvec3(0, -0.6, 0.8));
  CHECK(
      lamp_under(side, R"({"position": [0, 0], "color": "#808080", "intensity": 2})").radiance.x ==
      Approx(0.431721));
}

}  // namespace pinhole::test
