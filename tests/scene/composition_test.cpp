#include <doctest/doctest.h>

#include "io/scene/scene_file.hpp"
#include "pinhole/render.hpp"
#include "scene/evaluated.hpp"
#include "support/program.hpp"

namespace pinhole::test {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kTriangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

}  // namespace

TEST_CASE("a panel has the pixels of the scene that it stands for") {
  const Image whole =
      render(parse_scene(R"({"size": [100, 40], "background": "ivory", "params": {"a": 0},
    "objects": [{"mesh": "cube", "transform": [{"rotate": "a + width"}]}],
    "panels": [{"rect": [0, 0, 30, 40]}, {"rect": ["width - 60", 4, 60, 30], "params": {"a": 20}, "camera": {"azimuth": 70}}]})"));
  const Image alone =
      render(parse_scene(R"({"size": [60, 30], "background": "ivory", "camera": {"azimuth": 70},
    "objects": [{"mesh": "cube", "transform": [{"rotate": 80}]}]})"));
  for (int y = 0; y < 30; ++y) {
    for (int x = 0; x < 60; ++x) REQUIRE(whole.at(40 + x, 4 + y) == alone.at(x, y));
    REQUIRE(whole.at(39, y) == Rgba8{255, 255, 240, 255});
  }
}

TEST_CASE("panels meet at any scale, and objects that none takes stay in the scene") {
  Scene scene = parse_scene(
      R"({"size": [100, 10], "background": "#0008", "objects": [{"text": "a", "space": "screen"}], "panels": [
    {"rect": [0, 0, "width / 3", 10], "objects": [{"mesh": "cube"}], "samples": 1},
    {"rect": ["width / 3", 0, "width / 3", 10], "objects": [{"mesh": "cube", "transform": [{"rotate": "t"}]}], "background": "red"},
    {"rect": ["2 * width / 3", 0, "width / 3", 10], "objects": []}]})");
  scene.scale = 1.5;
  const Evaluated row(scene);
  int edge = 0;
  for (const Panel& panel : row.list.panels) {
    CHECK(panel.corner.x == edge);
    edge += panel.list.size.width;
  }
  CHECK(edge == 150);
  CHECK((row.list.labels.size() == 1 && row.scene.moves()));
  CHECK((row.list.panels[0].list.samples == 1 && row.list.panels[0].list.background.a == 0));
  CHECK(row.list.panels[1].list.background == Color{1, 0, 0, 1});
  CHECK(row.list.panels[1].list.draws.at(0).id == 2);
  CHECK(row.scene.id_names().at(2) == "panels[1].objects[0]");
}

TEST_CASE(
    "a scene extends another: keys replace, params and meshes merge, paths keep their folder") {
  const TemporaryFolder folder;
  folder.write("base/tri.obj", kTriangle);
  const fs::path base =
      folder.write("base/base.json",
                   R"({"size": [30, 20], "camera": {"fov": 10}, "params": {"a": 1, "b": "2 * a"},
    "meshes": {"dot": {"positions": [[1, 1]]}, "kept": {"positions": [[3, 3]]}}, "variants": {"wide": {"a": 4}},
    "objects": [{"model": "tri.obj", "transform": [{"translate": ["b", 0]}]}, {"mesh": "dot"}, {"mesh": "kept"}]})");
  const std::string text =
      R"({"extends": "base\\base.json", "camera": {}, "params": {"a": 5}, "meshes": {"dot": {"positions": [[2, 2]]}}})";
  const fs::path own = folder.write("own.json", text);
  const Scene scene = load_scene(own);
  CHECK((scene.size == Size{30, 20} && scene.camera.fov.plain() == 45));
  const Evaluated shown(scene);
  CHECK(shown.placed(0).x == 10);
  CHECK(shown.list.draws[1].mesh->bounds().max.x + shown.placed(1).x == 2);
  CHECK(shown.list.draws[2].mesh->bounds().max.x + shown.placed(2).x == 3);
  CHECK(Evaluated(with_variant(scene, "wide")).placed(0).x == 8);
  CHECK(scene_variant_names(text, own.parent_path()) == std::vector<std::string>{"wide"});
  CHECK(scene.files == std::vector{own, base, folder / "base/tri.obj"});
  CHECK(scene_references(text, own.parent_path()) == std::vector{base, folder / "base/tri.obj"});
}

TEST_CASE("a fault in an extended scene, or a cycle, names the file") {
  const TemporaryFolder folder;
  folder.write("bad.json", R"({"objects": [{"colour": "red"}]})");
  folder.write("b.json", R"({"extends": "./a.json"})");
  CHECK_THROWS_WITH(load_scene(folder.write("a.json", R"({"extends": "b.json"})")),
                    doctest::Contains("extends: a cycle"));
  CHECK_THROWS_WITH(load_scene(folder.write("c.json", R"({"extends": "bad.json"})")),
                    doctest::Contains("bad.json: objects[0].colour: unknown key"));
  CHECK_THROWS_WITH(load_scene(folder.write("d.json", R"({"extends": "gone.json"})")),
                    doctest::Contains("gone.json: cannot read"));
  for (int link = 0; link < 40; ++link) {
    folder.write(std::to_string(link) + ".json",
                 R"({"extends": ")" + std::to_string(link + 1) + ".json\"}");
  }
  CHECK_THROWS_WITH(load_scene(folder / "0.json"), doctest::Contains("at most 32"));
}

TEST_CASE("every file that a scene names is listed, and other programs' JSON is no scene") {
  CHECK(
      scene_references(
          R"({"background": {"image": "a"}, "lights": [{"environment": "b"}, {"environment": "Studio"}], "panels": [
    {"background": {"image": "c"}, "objects": [{"children": [{"model": "d", "texture": "e", "normal_texture": "f", "name": "no"}]}]}]})",
          {}) == std::vector<fs::path>{"a", "b", "c", "d", "e", "f"});
  CHECK(scene_references(R"({"extends": "absent.json"})", {}) ==
        std::vector<fs::path>{"absent.json"});
  for (const char* other : {R"({"extends": "./absent.json", "compilerOptions": {}})",
                            R"({"extends": "eslint:recommended"})", R"({"extends": ["a"]})",
                            R"({"panels": [{"gridPos": {}}], "uid": "x"})", "[1]", "{}"}) {
    CHECK_MESSAGE(!scene_references(other, {}), other);
  }
}

TEST_CASE("a model may read from the folder of its scene, and from those allowed") {
  const TemporaryFolder folder;
  folder.write("scene/parts/near.obj", "mtllib ../near.mtl\nusemtl m\n" + std::string(kTriangle));
  folder.write("scene/parts/far.obj",
               "mtllib ../../else/far.mtl\nusemtl m\n" + std::string(kTriangle));
  for (const char* library : {"scene/near.mtl", "else/far.mtl"}) {
    folder.write(library, "newmtl m\nKd 1 0 0\n");
  }
  const auto color_of = [&](const std::string& name, const LoadOptions& options) {
    return Evaluated(parse_scene(R"({"objects": [{"model": "parts/)" + name + "\"}]}",
                                 folder / "scene", options))
        .list.draws.at(0)
        .surface.color;
  };
  CHECK(color_of("near.obj", {}) == Color{1, 0, 0, 1});
  CHECK_THROWS_WITH(color_of("far.obj", {}), doctest::Contains("--allow"));
  CHECK(color_of("far.obj", {{folder / "else"}}) == Color{1, 0, 0, 1});
}

}  // namespace pinhole::test
