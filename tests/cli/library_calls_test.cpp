#include <doctest/doctest.h>

#include "animate/studio.hpp"
#include "pinhole/config.hpp"
#include "pinhole/error.hpp"
#include "pinhole/image_io.hpp"
#include "pinhole/inspect.hpp"

namespace pinhole::test {

TEST_CASE("the library reads a pinhole.toml as the program does") {
  const Studio studio;
  studio.write("p/pinhole.toml", R"(
    [check]
    inputs = ["assets"]
    golden = "golden"
    output = "failures"
    size = "24x18"
    [render]
    inputs = ["assets"]
    output = "pictures"
    time = 0.5
    strict = true
    [animate]
    frames = "2..3"
    [diff]
    edges = true
    [[rule]]
    match = "soft.json"
    define = { speed = 10 }
    tolerance = 1)");
  studio.sh(
      R"(cd p; mkdir assets; cp ../spin.json assets/hard.json; cp ../spin.json assets/soft.json
    pinhole check --update; pinhole render -o expected)");

  const auto render = configured_render(studio / "p/assets");
  CHECK(render.run.strict);
  CHECK(render_files(find_jobs(render.inputs), render.request, render.run).images == 2);
  studio.sh("pinhole diff p/expected p/pictures --no-config");
  CHECK(load_image(studio / "p/pictures/hard.png") != load_image(studio / "p/pictures/soft.png"));

  const auto check = configured_check(studio / "p/pinhole.toml");
  CHECK(!check_files(check.inputs, check.request, check.run).failed());
  studio.sh(R"(sed -i 's/"params"/"background": "#fefefe", &/' p/assets/*.json)");
  for (const Finding& finding : check_files(check.inputs, check.request, check.run).findings) {
    CHECK(finding.failed() == finding.name.starts_with("hard"));
  }

  CHECK(configured_animation(studio / "p").request.frames == std::vector<std::int64_t>{2, 3});
  const PairOptions pair = configured_diff(studio / "p").request.options_for("soft.json");
  CHECK((pair.compare.edges && pair.compare.tolerance == 1));

  studio.write("p/pinhole.toml", "[inspect]\nvertx = 1");
  CHECK_THROWS_WITH(configured_check(studio / "p"), doctest::Contains("did you mean 'vertex'?"));
  CHECK_THROWS_WITH(configured_check(studio / "."), doctest::Contains("no pinhole.toml"));
}

TEST_CASE("the library follows a vertex, explains a pixel and compares the renderers") {
  const Scene cube = load_scene(source_path("scenes/cube.json"));
  const InspectedScene seen = inspect_scene(cube, 0, {.object = "cube", .vertex = 7});
  const InspectedVertex vertex =
      seen.object.value_or(InspectedObject()).vertex.value_or(InspectedVertex());
  CHECK(seen.triangles == 12);
  CHECK(vertex.world == glm::dvec3(0.5, 0.5, 2));
  CHECK(vertex.screen == glm::dvec2(375, 225));
  CHECK_THROWS_AS(inspect_scene(cube, 0, {.copy = 1}), Error);

  const Scene letters{.size = {40, 40},
                      .samples = 1,
                      .camera = {Camera::Type::pixels},
                      .objects = {{.name = "under", .shape = "f", .color = parse_color("red")},
                                  {.name = "over", .shape = "f", .color = parse_color("blue")}}};
  const InspectedPixel pixel = inspect_pixel(letters, {5, 9});
  CHECK(pixel.color == render(letters).at(5, 9));
  CHECK(pixel.samples.at(0).won.at(0).object == "over");
  CHECK(pixel.samples.at(0).lost.at(0).color == Rgba8{255, 0, 0, 255});

  const Studio studio;
  studio.sh("pinhole compare spin.json --time 0.5 -o both.png");
  CHECK(compare_renderers(load_scene(studio / "spin.json"), 0.5).sheet ==
        load_image(studio / "both.png"));
}

TEST_CASE("inspect finds an object in the panel that has it") {
  const Scene scene = parse_scene(R"({"size": [60, 20], "panels": [
    {"rect": [0, 0, 20, 20], "objects": [{"name": "ball", "mesh": "sphere"}]},
    {"rect": [20, 0, 40, 20], "objects": [{"name": "box", "mesh": "cube"}]}]})");
  CHECK(inspect_scene(scene).panel == 0);
  const InspectedScene box = inspect_scene(scene, 0, {.object = "box"});
  CHECK((box.panel == 1 && box.triangles == 12 && box.size == Size{40, 20}));
  CHECK(inspect_scene(scene, 0, {.panel = 1}).triangles == 12);
  CHECK(inspect_pixel(scene, {40, 10}).panel == 1);
  CHECK_THROWS_WITH(inspect_scene(scene, 0, {.panel = 2}), doctest::Contains("there are 2"));
}

}  // namespace pinhole::test
