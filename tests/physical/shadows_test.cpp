#include <doctest/doctest.h>

#include <numbers>

#include "base/parallel.hpp"
#include "physical/stage.hpp"
#include "raster/rasterizer.hpp"

namespace pinhole::test {
namespace {

constexpr Color kCharcoal{0.3F, 0.3F, 0.3F};

/// A matte floor at z = 0, which fills the picture.
Stage floored(int side) {
  Stage stage(side);
  stage.add_card({0, 0, 0}, 30).specular_weight = 0;
  return stage;
}

/// The pixel of the middle row at an x.
Rgba8 at_x(const Image& image, double x) {
  return image.at(static_cast<int>((x + 1) / 2 * image.width()), image.height() / 2);
}

/// Strips along y in the plane z = 0 that cover a share of the square from −0.5 to 0.5, each cut
/// into so many pieces. Many small triangles cast the sky's shadows as dots.
MeshData strips(int count, float share, int pieces) {
  MeshData data;
  for (int strip = 0; strip < count; ++strip) {
    for (int cut = 0; cut <= pieces; ++cut) {
      const auto at = static_cast<VertexIndex>(data.positions.size());
      for (const float across : {0.0F, share}) {
        data.positions.emplace_back((strip + across) / count - 0.5F, 1.0F * cut / pieces - 0.5F, 0);
      }
      if (cut == 0) continue;
      data.triangles.push_back({at - 2, at - 1, at});
      data.triangles.push_back({at - 1, at + 1, at});
    }
  }
  return data;
}

/// Under an even sky, over a dark floor.
Stage roofed(const MeshData& roof, double tilt) {
  Stage stage = floored(128);
  stage.draws[0].surface.color = kCharcoal;
  stage.surround_with(glm::vec3(8));
  Draw& draw = add_draw(stage, roof, kCharcoal);
  draw.world_from_mesh =
      glm::rotate(glm::translate(glm::dmat4(1), {0, 0, 0.5}), tilt, {0.6, 0.7, 0.4});
  draw.surface.shading = Shading::physical;
  return stage;
}

/// Of the green of the floor's pixels in the middle row, beside a roof.
int most_apart(const Image& one, const Image& other) {
  int most = 0;
  for (int x = 108; x < 128; ++x) {
    most = std::max(most, std::abs(one.at(x, 64).g - other.at(x, 64).g));
  }
  return most;
}

Stage busy_stage(int samples) {
  Stage stage(72, samples);
  stage.view.clip_from_view = glm::perspectiveRH_ZO(0.4, 1.0, 1.0, 30.0);
  stage.look_from({3, 4, 7});
  stage.lighting.surroundings = {studio_environment()};
  stage.lighting.ground_up = {0, 1, 0};
  stage.lighting.ground_level = -0.5;
  stage.lighting.tone_map = ToneMap::neutral;
  stage.background = {0, 0, 0, 0};
  stage.add_lamp({1, 2, 1}).casts_shadow = true;
  stage.add("sphere", {-0.8, 0, 0}, glm::dvec3(1), {0.9F, 0.6F, 0.2F}) = {
      .maps = {{MapSlot::normal, map_of({{90, 128, 240, 255}, {160, 110, 240, 255}})},
               {MapSlot::color, map_of({{255, 20, 240, 255}, {10, 210, 40, 100}})}},
      .metallic = 0.6F,
      .clearcoat = 1,
      .sheen_color = glm::vec3(0.4),
      .iridescence = 1,
      .anisotropy = 0.5F};
  stage.add("torus", {0.4, 0, 0.8}, glm::dvec3(1.5)) = {
      .roughness = 0.2F, .transmission = 1, .thickness = 0.2F};
  stage.add("cube", {0.6, 0, -0.6}, glm::dvec3(1), {0.2F, 0.4F, 0.8F});
  add_draw(stage, strips(20, 0.7F, 20), kWhite).world_from_mesh[3].z = -1.2;
  return stage;
}

}  // namespace

TEST_CASE("a convex object does not shade itself") {
  for (const std::string_view name : {"sphere", "cube", "cylinder", "cone", "plane"}) {
    Stage stage(96);
    stage.look_from({4, 5, 7});
    stage.lighting.surroundings = {studio_environment()};
    stage.add(name, {0, 0, 0}, glm::dvec3(1.1), kCharcoal);
    stage.add_lamp({-1, 2, 3}).casts_shadow = true;
    const Image shadowed = render_fast(stage);
    stage.lighting.occlusion = stage.lighting.lamps[0].casts_shadow = false;
    const Image open = render_fast(stage);
    int most = 0;
    for (std::size_t k = 0; k < open.pixels().size(); ++k) {
      most = std::max(most, std::abs(open.pixels()[k].g - shadowed.pixels()[k].g));
    }
    INFO(name);
    CHECK(most <= 1);
  }
}

TEST_CASE("a ball hides the sky from a floor as its solid angle says") {
  Stage stage = floored(128);
  stage.draws[0].surface.color = kCharcoal;
  stage.surround_with(glm::vec3(8));
  constexpr double kRadius = 0.25;
  constexpr double kHeight = 0.35;
  stage.add("sphere", {0, 0, kHeight}, glm::dvec3(2 * kRadius), kCharcoal);
  const Image image = render_fast(stage);
  const double open = 8 * linear_from_srgb(kCharcoal.r);
  for (const double x : {0.3, 0.4, 0.5, 0.7, 0.95}) {
    const double hidden = kRadius * kRadius * kHeight / std::pow(x * x + kHeight * kHeight, 1.5);
    INFO(x);
    CHECK(std::abs(1 - light_of(at_x(image, x).g) / open - hidden) < 0.05);
  }
}

TEST_CASE("a finely divided caster shades as a plain one does, at any tilt") {
  for (const double tilt : {0.0, -0.5, -0.9}) {
    const Image plain = render_fast(roofed(strips(1, 1, 1), tilt));
    INFO(tilt);
    CHECK(most_apart(plain, render_fast(roofed(strips(50, 1, 50), tilt))) <= 2);
    CHECK(most_apart(plain, render_fast(roofed(strips(1, 1e-4F, 1), tilt))) > 12);
  }
}

TEST_CASE("wires finer than a shadow map's texels cast a shadow in proportion") {
  const auto light = [](float share) {
    return light_of(render_fast(roofed(strips(37, share, 50), -0.5)).at(110, 64).g);
  };
  const double hidden = (light(1e-4F) - light(0.2F)) / (light(1e-4F) - light(1));
  CHECK(hidden > 0.1);
  CHECK(hidden < 0.35);
}

TEST_CASE("the shade of a floor does not spill onto what floats before it") {
  Stage stage = roofed(strips(1, 1, 1), 0);
  stage.draws[1].world_from_mesh[3].z = 0.12;
  const Image image = render_fast(stage);
  CHECK(image.at(97, 64).g + 20 < image.at(64, 64).g);
  for (int x = 32; x < 96; ++x) CHECK(std::abs(image.at(x, 64).g - image.at(64, 64).g) <= 1);
}

TEST_CASE("a finely divided caster's shadow does not flicker as it turns") {
  const MeshData roof = strips(50, 1, 50);
  Image before = render_fast(roofed(roof, -0.5));
  for (int step = 1; step < 8; ++step) {
    const Image after = render_fast(roofed(roof, -0.5 + 0.004 * step));
    CHECK(most_apart(before, after) <= 2);
    before = after;
  }
}

TEST_CASE("a lamp's shadow falls where it should, and softens with distance") {
  for (const Shading shading : {Shading::physical, Shading::smooth}) {
    for (const bool is_positional : {false, true}) {
      Stage stage = floored(200);
      stage.draws[0].surface.shading = shading;
      // The card is out of sight, to the right. Its left edge's shadow lies on x = 0.
      stage.add_card({2.5, 0, 1.5}, 2);
      Lighting::Lamp& lamp = stage.add_lamp({1, 0, 1});
      lamp.casts_shadow = true;
      lamp.is_positional = is_positional;
      if (is_positional) lamp.vector = glm::dvec3(2.2, 0, 2.2 - 10);
      const auto lit = [&](double x) { return light_of(at_x(render_fast(stage), x).g); };
      INFO(static_cast<int>(shading), " ", is_positional);
      CHECK(lit(-0.08) > 0.65);
      CHECK(lit(0.08) < 0.02);
      lamp.softness = 12;
      // The penumbra is 0.31 wide each way.
      CHECK(lit(-0.6) > 0.58);
      CHECK(lit(-0.1) == doctest::Approx(0.5).epsilon(0.12));
      CHECK(lit(0.1) == doctest::Approx(0.2).epsilon(0.12));
      CHECK(lit(0.6) < 0.03);
    }
  }
}

TEST_CASE("the holes of a cut-out, glass and faint faces let light through") {
  Stage stage = floored(100);
  Material& card = stage.add_card({2, 0, 2}, 1.6);
  stage.add_lamp({1, 0, 1}).casts_shadow = true;
  glm::dvec2 passing(0.75);
  SUBCASE("cut-out") {
    card = {.alpha_cutoff = 0.5F,
            .maps = {{MapSlot::color, map_of({{0, 0, 0, 0}, {0, 0, 0, 255}})}}};
    passing = {1, 0};
  }
  SUBCASE("glass") {
    card.transmission = 1;
  }
  SUBCASE("faint") {
    stage.draws.back().surface.color.a = 0.25F;
  }
  const Image image = render_fast(stage);
  CHECK(std::abs(light_of(at_x(image, -0.4).g) / std::sqrt(0.5) - passing.x) < 0.02);
  CHECK(std::abs(light_of(at_x(image, 0.4).g) / std::sqrt(0.5) - passing.y) < 0.02);
}

TEST_CASE("the ground shows only a shadow, the same on a transparent background") {
  Stage stage(96);
  stage.view.clip_from_view = glm::orthoRH_ZO(-2.0, 2.0, -2.0, 2.0, 0.0, 20.0);
  stage.look_from({0, 5, 8});
  stage.lighting.surroundings = {studio_environment()};
  stage.lighting.ground_up = {0, 1, 0};
  stage.lighting.ground_level = -0.5;
  stage.add("sphere", {0, 0, 0}, glm::dvec3(1));
  stage.background = kWhite;
  const Image on_white = render_fast(stage);
  stage.background = {0, 0, 0, 0};
  const Image clear = render_fast(stage);
  CHECK(on_white.at(48, 61).g < 200);
  CHECK(on_white.at(2, 90) == Rgba8{255, 255, 255, 255});
  for (int y = 61; y < 96; ++y) {
    CHECK(std::abs(255 - clear.at(48, y).a - on_white.at(48, y).g) <= 1);
  }

  stage.look_from({0, -5, 8});
  const Image from_below = render_fast(stage);
  stage.lighting.ground_up.reset();
  CHECK(from_below == render_fast(stage));
}

TEST_CASE("a shadow does not flicker as its caster creeps") {
  Stage stage = floored(96);
  stage.lighting.surroundings = {studio_environment()};
  stage.add("cube", {0, 0, 0.25}, glm::dvec3(0.5));
  stage.add("sphere", {-0.7, 0.7, 0.2}, glm::dvec3(0.4));
  Image before = render_fast(stage);
  for (int step = 0; step < 12; ++step) {
    stage.draws[1].world_from_mesh[3].x += 0.002;
    const Image after = render_fast(stage);
    for (int x = 64; x < 96; ++x) CHECK(std::abs(after.at(x, 55).g - before.at(x, 55).g) <= 2);
    before = after;
  }
}

TEST_CASE("shadow maps that are kept give the pixels of new ones") {
  Stage stage = busy_stage(4);
  Rasterizer kept(best_simd());
  Image image(stage.size, Channels::rgba);
  for (int step = 0; step < 5; ++step) {
    if (step == 2) stage.draws[2].world_from_mesh[3].y += 0.3;
    if (step == 3) stage.draws[0].surface.color.a = 0.7F;
    if (step == 4) stage.lighting.lamps[0].vector = {0, 0.6, 0.8};
    kept.render(stage, image);
    CHECK(count_differences(image, render_fast(stage)) == 0);
  }
}

TEST_CASE("physical pictures are the same on every instruction set and thread count") {
  for (const int samples : {1, 4, 16}) {
    Stage stage = busy_stage(samples);
    stage.size = {150, 70};
    stage.lighting.shows_environment = samples == 1;
    const Image expected = render_fast(stage, usable_simd().back(), 1);
    for (const Simd simd : usable_simd()) {
      INFO(simd_name(simd), " ", samples);
      CHECK(count_differences(expected, render_fast(stage, simd, 1 + samples / 2)) == 0);
    }
  }
}

}  // namespace pinhole::test
