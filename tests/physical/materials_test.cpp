#include <doctest/doctest.h>

#include "physical/formulas.hpp"
#include "physical/stage.hpp"

namespace pinhole::test {
namespace {

Rgba8 middle(const Stage& stage) {
  return render_fast(stage).at(stage.size.width / 2, stage.size.height / 2);
}

/// To within a level and a half.
bool shows(std::uint8_t level, double light) {
  return std::abs(level - 255 * srgb_from_linear(std::min(light, 1.0))) <= 1.5;
}

}  // namespace

TEST_CASE("a white ball in an even environment disappears, whatever it is made of") {
  Random random(3);
  for (int trial = 0; trial < 24; ++trial) {
    Stage stage(40, 4);
    stage.surround_with(glm::vec3(0.5));
    stage.lighting.shows_environment = true;
    Material& material = stage.add(trial % 3 == 2 ? "torus" : "sphere", {0, 0, 0}, glm::dvec3(1.8));
    stage.look_from({0, 5, 8});
    material.roughness = static_cast<float>(trial % 4) / 3;
    material.metallic = static_cast<float>(trial / 4 % 3) / 2;
    if (trial >= 12) {
      material.clearcoat = static_cast<float>(random.real(0, 1));
      material.sheen_color = glm::vec3(random.chance(0.5) ? 1 : 0);
      material.sheen_roughness = material.anisotropy = static_cast<float>(random.real(0, 1));
      material.transmission = random.chance(0.3) ? 1 : 0;
    }
    const Image image = render_fast(stage);
    const auto [darkest, brightest] = std::ranges::minmax(image.pixels(), {}, &Rgba8::g);
    INFO(trial);
    CHECK(darkest.g >= 187);
    CHECK(brightest.g <= 188);
  }
}

TEST_CASE("a lamp lights a surface as glTF's formulas say, under a clear coat too") {
  Random random(4);
  for (int trial = 0; trial < 60; ++trial) {
    const auto upward = [&] {
      return glm::normalize(
          glm::dvec3{random.real(-1, 1), random.real(-1, 1), random.real(0.4, 1)});
    };
    const glm::dvec3 v = upward();
    const glm::dvec3 l = upward();
    const glm::dvec3 h = glm::normalize(l + v);
    Stage stage(3);
    stage.look_from(v * 10.0);
    stage.add_lamp(l);
    const auto unit = [&](double least) { return static_cast<float>(random.real(least, 1)); };
    const float stored = unit(0);
    Material& material = stage.add_card({0, 0, 0}, 8, {stored, stored, stored});
    material = {.metallic = unit(0),
                .roughness = unit(0.2),
                .ior = 1 + unit(0.2),
                .clearcoat = trial % 2 == 0 ? 0 : unit(0),
                .clearcoat_roughness = unit(0.2)};

    const auto lobe = [&](double roughness) {
      return formulas::pi * formulas::ggx(h.z, roughness * roughness) *
             formulas::smith(l.z, v.z, roughness * roughness);
    };
    const double color = linear_from_srgb(stored);
    const double vh = glm::dot(v, h);
    const double f0 = std::pow((material.ior - 1) / (material.ior + 1), 2);
    const double dielectric = std::lerp(color, lobe(material.roughness), formulas::schlick(f0, vh));
    const double metal = lobe(material.roughness) * formulas::schlick(color, vh);
    const double coated = std::lerp(std::lerp(dielectric, metal, double{material.metallic}),
                                    lobe(material.clearcoat_roughness),
                                    material.clearcoat * formulas::schlick(0.04, v.z));
    INFO(trial);
    CHECK(shows(middle(stage).r, coated * l.z));
  }
}

TEST_CASE("a model's lamp falls off with distance, range and cone") {
  Stage stage(3);
  stage.add_card({0, 0, 0}, 8).specular_weight = 0;
  Lighting::Lamp& lamp = stage.lighting.lamps.emplace_back(
      Lighting::Lamp{.vector = {0, 0, -8}, .is_positional = true, .falls_off = true});
  CHECK(shows(middle(stage).r, 1.0 / 4));
  lamp.range = 4;
  CHECK(shows(middle(stage).r, (1 - 1.0 / 16) / 4));
  lamp.spot = {{0.6, 0, -0.8}, 0.9, 0.7};
  CHECK(shows(middle(stage).r, (1 - 1.0 / 16) / 4 / 4));
}

TEST_CASE("a normal map's red points along u and its green against v, with or without tangents") {
  for (const bool has_tangents : {false, true}) {
    for (const double mirror : {1.0, -1.0}) {
      for (const double side : {1.0, -1.0}) {
        Stage stage(3);
        stage.look_from({0, 0, 10 * side});
        MeshData card{.positions = {{-2, -2, 0}, {2, -2, 0}, {0, 2, 0}}, .triangles = {{0, 1, 2}}};
        card.uvs[0] = {{0, 1}, {1, 1}, {0.5, 0}};
        if (has_tangents) card.tangents.assign(3, {1, 0, 0, 1});
        Draw& draw = add_draw(stage, card);
        draw.surface.shading = Shading::physical;
        draw.world_from_mesh[0].x = mirror;
        Material& material = add_material(stage, draw);
        material.specular_weight = 0;
        material.maps[MapSlot::normal] = map_of({{191, 166, 231, 255}});
        const glm::dvec3 stored = glm::dvec3(191, 166, 231) / 127.5 - 1.0;
        const glm::dvec3 normal = glm::normalize(stored * glm::dvec3(mirror, 1, 1)) * side;
        const glm::dvec3 toward = glm::normalize(glm::dvec3(0.7, -0.4, side));
        stage.add_lamp(toward);
        INFO(has_tangents, " ", mirror, " ", side);
        CHECK(shows(middle(stage).r, glm::dot(normal, toward)));
      }
    }
  }
}

TEST_CASE("every slot's map changes the picture") {
  for (int slot = 0; slot < kMapSlots; ++slot) {
    Stage stage(24);
    stage.lighting.surroundings = {studio_environment()};
    stage.add_card({0, 0, -2}, 1, {1, 0.5, 0});
    Material& material = stage.add("sphere", {0, 0, 0}, glm::dvec3(1.8), {0.6, 0.7, 0.8});
    material = {.emissive = glm::vec3(0.05),
                .metallic = 0.4F,
                .roughness = 0.4F,
                .clearcoat = 1,
                .clearcoat_roughness = 0.5F,
                .sheen_color = glm::vec3(0.3),
                .sheen_roughness = 0.6F,
                .transmission = 0.5F,
                .thickness = 0.5F,
                .iridescence = 0.7F,
                .anisotropy = 0.7F};
    material.is_specular_glossiness = static_cast<MapSlot>(slot) == MapSlot::specular_glossiness;
    const Image bare = render_fast(stage);
    material.maps[static_cast<MapSlot>(slot)] = map_of({{70, 90, 200, 90}});
    INFO(slot);
    CHECK(count_differences(bare, render_fast(stage)) > 50);
  }
}

TEST_CASE("physical colours are interpolated, filtered, blended and resolved in linear light") {
  Stage stage(1, 4);
  Material& material = stage.add_card({0, 0, 0}, 400);
  material.is_physical = true;
  Draw& card = stage.draws.back();
  card.surface.shading = Shading::unlit;
  SUBCASE("texels") {
    material.maps[MapSlot::color] = map_of({{0, 0, 0, 255}, {255, 255, 255, 255}});
  }
  SUBCASE("mipmaps") {
    material.maps[MapSlot::color] = map_of({{0, 0, 0, 255}, {255, 255, 255, 255}});
    material.maps[MapSlot::color].texture_from_uv *= 1e5F;
  }
  SUBCASE("alpha") {
    card.surface.color.a = 0.5F;
  }
  SUBCASE("samples") {
    card.world_from_mesh[3].x = 200;
  }
  CHECK(middle(stage).g == 188);
}

TEST_CASE("an unlit glTF surface shows its texels exactly, with no tone mapping") {
  for (int level = 0; level < 256; ++level) {
    Stage stage(1);
    stage.lighting.tone_map = ToneMap::neutral;
    stage.lighting.exposure = 3;
    const Rgba8 texel{static_cast<std::uint8_t>(level), static_cast<std::uint8_t>(255 - level), 80,
                      255};
    stage.add_card({0, 0, 0}, 4) = {.is_physical = true,
                                    .maps = {{MapSlot::color, map_of({texel})}}};
    stage.draws.back().surface.shading = Shading::unlit;
    CHECK(middle(stage) == texel);
  }
}

TEST_CASE("exposure and the tone map act on physical light") {
  Stage stage(3);
  stage.add_card({0, 0, 0}, 8, kBlack).emissive = {0.9, 0.3, 0.1};
  stage.lighting.exposure = 2;
  CHECK(shows(middle(stage).g, 0.6));
  stage.lighting.tone_map = ToneMap::neutral;
  const glm::dvec3 expected = formulas::neutral({1.8, 0.6, 0.2});
  CHECK((shows(middle(stage).r, expected.r) && shows(middle(stage).b, expected.b)));
}

TEST_CASE("glass shows what is behind it, and what is inside it") {
  Stage stage(33);
  Material& glass = stage.add("sphere", {0, 0, 0}, glm::dvec3(1.8));
  glass = {.single_sided = true, .roughness = 0, .transmission = 1};
  stage.draws.back().surface.cull = Cull::back;
  stage.add_card({0, 0, 0}, 1, {1, 0, 0});
  stage.draws.back().surface.shading = Shading::unlit;
  double left = 0.96;
  SUBCASE("thin") {}
  SUBCASE("rough") {
    glass.roughness = 0.3F;
  }
  SUBCASE("thick and absorbing") {
    glass.thickness = 1 / 1.8F;
    glass.attenuation_color = glm::vec3(0.25);
    glass.attenuation_distance = 2;
    left /= 2;
  }
  SUBCASE("thick, round more thick glass") {
    glass.thickness = 0.5F;
    stage.add("sphere", {0, 0, 0}, glm::dvec3(1.2)) = glass;
    stage.draws.back().surface.cull = Cull::back;
    stage.draws.back().surface.color.r = static_cast<float>(srgb_from_linear(0.5));
    left *= 0.96 * 0.5;
  }
  CHECK(shows(middle(stage).r, left));
  CHECK(middle(stage).g == 0);
}

TEST_CASE("thick glass moves what is behind it as Snell's law says") {
  Stage stage(201);
  stage.add_card({-5, 0, -3}, 10);
  stage.draws.back().surface.shading = Shading::unlit;
  stage.add_card({0, 0, 0}, 1) = {.roughness = 0, .transmission = 1, .thickness = 1};
  stage.draws.back().world_from_mesh =
      glm::rotate(glm::dmat4(1), formulas::pi / 4, {0, 1, 0}) * stage.draws.back().world_from_mesh;
  stage.draws.back().world_from_mesh[0] *= 2;
  const Image image = render_fast(stage);
  const auto white = std::ranges::count_if(image.row(100), [](Rgba8 p) { return p.r > 180; });
  // The three axes' mean scale is 4/3.
  const double shift = 4.0 / 3 * std::sin(formulas::pi / 4 - std::asin(std::sqrt(0.5) / 1.5));
  CHECK(std::abs(static_cast<double>(white) - 100.5 * (1 + shift)) < 1.5);
}

TEST_CASE("a physical object leaves the pixels of other objects as they were") {
  for (const int samples : {1, 4, 16}) {
    Stage stage(64, samples);
    stage.background = {0.2F, 0.5F, 0.9F, samples == 4 ? 0.4F : 1};
    stage.add_lamp({1, 1, 1});
    stage.add("torus", {-0.4, 0, 0}, glm::dvec3(1), {0.9F, 0.3F, 0.2F, 0.6F});
    stage.draws.back().surface.shading = Shading::smooth;
    stage.draws.back().stroke = Stroke{};
    stage.look_from({0, 6, 8});
    const Image alone = render_fast(stage);
    stage.add("sphere", {0.7, 0, 0}, glm::dvec3(0.4));
    const Image both = render_fast(stage);
    CHECK(count_differences(alone, both) > 100);
    for (int y = 0; y < 64; ++y) {
      CHECK(std::ranges::equal(alone.row(y).first(46), both.row(y).first(46)));
    }
  }
}

}  // namespace pinhole::test
