#include <doctest/doctest.h>
#include <fmt/core.h>

#include <glm/gtc/matrix_transform.hpp>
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

Model cube_of(const Material& material) {
  return {{{make_builtin_mesh("cube", true), glm::dmat4(1), std::make_shared<Material>(material)}}};
}

Scene scene_of(Model model) {
  return {.objects = {{.shape = std::make_shared<const Model>(std::move(model))}}};
}

Lighting::Surroundings surroundings_of(const Evaluated& scene) {
  REQUIRE(scene.list.lighting.surroundings.has_value());
  return scene.list.lighting.surroundings.value_or(Lighting::Surroundings());
}

EnvironmentPtr grey_environment() {
  return std::make_shared<Environment>(RadianceImage{{2, 1}, Buffer<glm::vec3>(2, glm::vec3(0.5))});
}

}  // namespace

TEST_CASE("shading is physical where a key or a lit glTF part asks for it") {
  const auto shading_of = [](const std::string& members) {
    return Evaluated(cube_with(members)).list.draws[0].surface.shading;
  };
  for (const char* key : {"metallic", "roughness", "clearcoat", "transmission"}) {
    CHECK(shading_of(fmt::format(R"("{}": 0.5)", key)) == Shading::physical);
    CHECK(shading_of(fmt::format(R"("{}": 0.5, "shading": "flat")", key)) == Shading::flat);
    CHECK(contains(refusal(cube_with(fmt::format(R"("{}": 2)", key))), "must be from 0 to 1"));
  }
  CHECK(shading_of(R"("emissive": "red", "specular": 1)") == Shading::smooth);

  Scene scene = scene_of(cube_of({.is_physical = true}));
  CHECK(Evaluated(scene).list.draws[0].surface.shading == Shading::physical);
  scene.camera.type = Camera::Type::matrix;
  CHECK(Evaluated(scene).list.draws[0].surface.shading == Shading::unlit);
  CHECK(Evaluated(scene_of(cube_of({.unlit = true, .is_physical = true})))
            .list.draws[0]
            .surface.shading == Shading::unlit);
}

TEST_CASE("material keys are inherited and reset, and equal materials are one object") {
  const Evaluated family(R"({"objects": [
    {"metallic": 1, "roughness": 0.25, "emissive": "#808080", "front_face": "cw", "depth_test": "Less_Equal", "children": [
      {"mesh": "cube", "color": "red"}, {"mesh": "sphere", "color": "blue", "repeat": 2},
      {"mesh": "cube", "metallic": null, "roughness": null, "emissive": null, "front_face": null, "depth_test": "always"}]},
    {"mesh": "cone", "metallic": 1, "roughness": "1 / 4", "emissive": "#808080"}]})");
  const std::vector<Draw>& draws = family.list.draws;
  const Material& metal = *draws[0].surface.material;
  CHECK(metal.metallic == 1);
  CHECK(metal.roughness == 0.25);
  CHECK(metal.emissive.g == Approx(0.2158605));
  CHECK(draws[0].surface.front_face == FrontFace::cw);
  for (const int twin : {1, 2, 4}) CHECK(draws[twin].surface.material == &metal);
  CHECK(draws[3].surface.material == &plain_material());
  CHECK(draws[3].surface.shading == Shading::smooth);
  CHECK(draws[3].surface.front_face == FrontFace::ccw);
  CHECK(draws[3].depth_test == DepthTest::always);
}

TEST_CASE("only numbers that differ from copy to copy give each its own material") {
  for (const int threads : {1, 3}) {
    with_threads(threads, [] {
      const Evaluated rows(R"({"camera": {"type": "matrix"}, "objects": [
        {"mesh": "cube", "repeat": 2048, "roughness": "i / 2048", "metallic": 1},
        {"mesh": "cube", "repeat": 2048, "roughness": "t / 4"}]})",
                           1);
      for (int copy = 0; copy < 2048; ++copy) {
        REQUIRE(rows.list.draws[copy].surface.material->roughness == copy / 2048.0F);
        REQUIRE(rows.list.draws[copy].surface.material->metallic == 1);
        REQUIRE(rows.list.draws[2048 + copy].surface.material ==
                rows.list.draws[2048].surface.material);
      }
      CHECK(rows.list.draws[2048].surface.material->roughness == 0.25);
    });
  }
}

TEST_CASE("a key replaces a model's value, texture and all, and leaves the others") {
  const auto texture =
      std::make_shared<const Texture>(Image({1, 1}, Channels::rgb, {10, 20, 30, 255}));
  Scene scene = scene_of(cube_of({.is_physical = true,
                                  .maps = {{MapSlot::metallic_roughness, {texture}}},
                                  .metallic = 0.25,
                                  .roughness = 0.75}));
  scene.objects[0].metallic = 1;
  const Evaluated metal(scene);
  const Material& material = *metal.list.draws[0].surface.material;
  CHECK(material.metallic == 1);
  CHECK(material.roughness == 0.75);
  CHECK(material.map(MapSlot::metallic_roughness)->texture->image().at(0, 0) ==
        Rgba8{10, 20, 255, 255});
  scene.objects[0].roughness = 0;
  CHECK(Evaluated(scene).list.draws[0].surface.material->maps.empty());
}

TEST_CASE("a variant swaps the materials that it names") {
  Model model = cube_of({.color = kWhite});
  model.variants = {"Plain", "Night"};
  model.parts[0].variant_materials = {nullptr,
                                      std::make_shared<Material>(Material{.color = kBlack})};
  Scene scene = scene_of(model);
  scene.objects[0].variant = "Plain";
  CHECK(Evaluated(scene).list.draws[0].surface.color == kWhite);
  scene.objects[0].variant = "Night";
  CHECK(Evaluated(scene).list.draws[0].surface.color == kBlack);
  scene.objects[0].variant = "Day";
  CHECK_THROWS_WITH(
      Evaluated{scene},
      "objects[0].variant: the model has no variant 'Day'; expected one of Plain, Night");
}

TEST_CASE("without lights the studio lights physical surfaces, and the lamps the rest") {
  CHECK(!Evaluated(cube_with(R"("name": "plain")")).list.lighting.surroundings);
  const Evaluated usual(cube_with(R"("metallic": 1)"));
  CHECK(surroundings_of(usual).environment == studio_environment());
  CHECK(surroundings_of(usual).environment_from_light == glm::dmat3(1));
  CHECK(!surroundings_of(usual).lights_plain);
  CHECK(!usual.list.lighting.lamps.at(0).lights_physical);
  CHECK(usual.list.lighting.physical_ambient == glm::vec3(0));

  const Lighting own = Evaluated(R"({"occlusion": false, "tone_map": "none", "exposure": "1 + t",
    "lights": [{"ambient": 0.5}, {"direction": [0, -1, 0], "shadow": true, "softness": 4}],
    "objects": [{"mesh": "cube", "metallic": 1}]})",
                                 2)
                           .list.lighting;
  CHECK(!own.surroundings);
  CHECK(own.physical_ambient == glm::vec3(0.5));
  CHECK((own.lamps.at(0).lights_physical && own.lamps.at(0).casts_shadow &&
         own.lamps.at(0).softness == 4));
  CHECK((!own.occlusion && own.tone_map == ToneMap::none && own.exposure == 3));
}

TEST_CASE("an environment's file stays put in the world, upright, and turns by rotate") {
  Scene scene{
      .lights = std::vector<Light>{
          {.kind = Light::Kind::environment, .environment = grey_environment(), .rotate = 90}}};
  const auto seen_at = [&](const glm::dvec3& world) {
    const Evaluated lit(scene);
    return surroundings_of(lit).environment_from_light *
           glm::dmat3(lit.list.lighting.light_from_world) * world;
  };
  // A right-handed quarter turn takes what was at +x to −z.
  CHECK(glm::distance(seen_at({0, 0, -1}), {1, 0, 0}) < 1e-12);
  CHECK(glm::distance(seen_at({0, 1, 0}), {0, 1, 0}) < 1e-12);
  scene.camera.up = {0, 0, 1};
  CHECK(glm::distance(seen_at({0, 0, 1}), {0, 1, 0}) < 1e-12);
  scene.camera.eye = Vector{0, 5, 0};
  CHECK(glm::distance(seen_at({0, 1, 0}), {0, 1, 0}) < 1e-12);
}

TEST_CASE("a model's lamps follow it, in units that make a white surface white") {
  Model model = cube_of({.is_physical = true});
  model.fixtures.lights = {{.intensity = std::numbers::pi},
                           {.kind = ModelLight::Kind::spot,
                            .intensity = 2 * std::numbers::pi,
                            .range = 9,
                            .outer_cone = std::numbers::pi / 3,
                            .model_from_light = glm::translate(glm::dmat4(1), {0, 0, 2})}};
  Scene scene = scene_of(model);
  scene.camera = {.eye = Vector{0, 0, 0}, .target = Vector{0, 0, -1}};
  scene.objects[0].transform = {translate(0, 1, 0), rotate(90, {0, 1, 0})};
  const Evaluated lit(scene);
  CHECK(lit.list.lighting.surroundings.has_value());
  REQUIRE(lit.list.lighting.lamps.size() == 4);
  const Lighting::Lamp& sun = lit.list.lighting.lamps[2];
  const Lighting::Lamp& spot = lit.list.lighting.lamps[3];
  CHECK((sun.vector == glm::dvec3(1, 0, 0) && sun.radiance == glm::vec3(1) && !sun.lights_plain &&
         !sun.falls_off));
  CHECK((spot.vector == glm::dvec3(2, 1, 0) && spot.radiance == glm::vec3(2) && spot.falls_off &&
         spot.range == 9));
  const auto cone = spot.spot.value_or(Lighting::Lamp::Spot());
  CHECK(cone.axis == glm::dvec3(-1, 0, 0));
  CHECK(cone.outer_cosine == Approx(0.5));

  scene.objects[0].repeat = 200;
  const Evaluated crowd(scene);
  CHECK(contains(crowd.scene.warnings(crowd.list).at(0), "400 lights"));
  scene.objects[0].visible = 0;
  CHECK(Evaluated(scene).list.lighting.lamps.size() == 2);
}

TEST_CASE("the ground lies under the contents' lowest of the whole animation") {
  for (const char* eye : {"", R"("eye": [9, 9, 9], "target": [0, 0, 0], )"}) {
    Evaluated bouncing(fmt::format(
        R"({{"ground": true, "camera": {{{}"up": [0, 0, 2]}}, "animation": {{"duration": 2}},
      "objects": [{{"mesh": "cube", "transform": [{{"translate": [0, 0, "frame == 31 ? -3 : t"]}}]}}]}})",
        eye));
    for (const double time : {0.0, 1.5}) {
      bouncing.go_to(time);
      CHECK(bouncing.list.lighting.ground_up == glm::dvec3(0, 0, 1));
      CHECK(bouncing.list.lighting.ground_level == -3.5);
    }
  }
}

TEST_CASE("a background is a colour, the environment or an image") {
  const TemporaryFolder folder;
  save_image(Image({2, 2}, Channels::rgb, {1, 2, 3, 255}), folder / "night.png");
  const Evaluated photo(load_scene(folder.write(
      "s.json", R"({"background": {"image": "night.png"}, "objects": [{"text": "a"}]})")));
  CHECK(photo.list.lighting.backdrop->image().at(0, 0) == Rgba8{1, 2, 3, 255});
  CHECK(photo.list.labels.at(0).style.color == kWhite);
  const Evaluated studio(R"({"background": "Environment"})");
  CHECK((studio.list.lighting.shows_environment && studio.list.lighting.surroundings));
  CHECK(
      Evaluated(R"({"background": {"keys": [[0, "black"], [2, "white"]]}})", 1).list.background.r ==
      0.5);
}

}  // namespace pinhole::test
