#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "support/draw_lists.hpp"

// The pipeline's rules against values worked out apart from the code.
namespace pinhole::test {
namespace {

constexpr Color kRed{1, 0, 0, 1};
constexpr Color kBlue{0, 0, 1, 1};

/// Counter-clockwise as seen in pixel space, with uvs from 0 to 1. z runs from left to right.
MeshData rectangle(float left, float top, float right, float bottom, float left_z = 0,
                   float right_z = 0) {
  return {.positions = {{left, top, left_z},
                        {left, bottom, left_z},
                        {right, bottom, right_z},
                        {right, top, right_z}},
          .uvs = {Buffer<glm::vec2>{{0, 0}, {0, 1}, {1, 1}, {1, 0}}},
          .triangles = {{0, 1, 2}, {0, 2, 3}}};
}

Color with_alpha(Color color, float alpha) {
  color.a = alpha;
  return color;
}

void add_texture(DrawList& list, const Image& image) {
  add_material(list, list.draws.back()).maps[MapSlot::color] = {std::make_shared<Texture>(image)};
}

}  // namespace

TEST_CASE("at 16 samples an edge takes one more sample each sixteenth of a pixel") {
  for (int steps = 0; steps <= 16; ++steps) {
    for (const bool across : {false, true}) {
      DrawList list = pixel_space({1, 1}, 16);
      list.background = kBlack;
      const float edge = static_cast<float>(steps) / 16;
      add_draw(list, rectangle(-1, -1, across ? edge : 2, across ? 2 : edge));
      CHECK(render_fast(list).at(0, 0).r == (255 * steps + 8) / 16);
    }
  }
}

TEST_CASE("at equal depth the later triangle wins, also within one large mesh") {
  Random random(1);
  DrawList list = pixel_space({64, 64}, 1);
  MeshData mesh;
  for (VertexIndex count = 0; count < 1000; ++count) {
    const glm::vec3 shift{random.real(-20, 20), random.real(-20, 20), 0};
    for (const glm::vec3 corner : {glm::vec3(-50, -20, 0), {110, -20, 0}, {32, 150, 0}}) {
      mesh.positions.push_back(corner + shift);
    }
    mesh.triangles.push_back({3 * count, 3 * count + 1, 3 * count + 2});
    mesh.triangle_colors.push_back(to_rgba8(count == 999 ? kBlue : kRed));
  }
  add_draw(list, std::move(mesh));
  CHECK(render_fast(list).at(32, 32) == to_rgba8(kBlue));
}

TEST_CASE("depth tells surfaces apart when far is a million million times near") {
  DrawList list = perspective_space({9, 9}, 1, 1e-6, 1e6);
  add_draw(list, rectangle(-1e5F, -1e5F, 1e5F, 1e5F, -50000, -50000), kBlue);
  add_draw(list, rectangle(-1e5F, -1e5F, 1e5F, 1e5F, -50000.1F, -50000.1F), kRed);
  CHECK(render_fast(list) == Image({9, 9}, Channels::rgb, to_rgba8(kBlue)));
}

TEST_CASE("a mirrored object is not inside out, except under a matrix camera") {
  DrawList list = pixel_space({8, 8}, 1);
  Draw& draw = add_draw(list, rectangle(-8, 0, 8, 8), kRed);
  draw.surface.cull = Cull::back;
  draw.world_from_mesh[0].x = -1;
  CHECK(render_fast(list).at(4, 4) == to_rgba8(kRed));
  list.view.mirror_swaps_facing = false;
  CHECK(render_fast(list).at(4, 4) == to_rgba8(kWhite));
}

TEST_CASE("translucent surfaces that cross blend back to front on either side") {
  for (const int samples : {1, 4, 16}) {
    DrawList list = pixel_space({200, 40}, samples);
    list.background = kBlack;
    add_draw(list, rectangle(0, 0, 200, 40, -1, 1), with_alpha(kRed, 0.6F));
    add_draw(list, rectangle(0, 0, 200, 40, 1, -1), with_alpha(kBlue, 0.6F));
    const Image image = render_fast(list);
    for (const int x : {0, 99}) CHECK(image.at(x, 20) == Rgba8{153, 0, 61, 255});
    for (const int x : {100, 199}) CHECK(image.at(x, 20) == Rgba8{61, 0, 153, 255});
  }
}

TEST_CASE("hundreds of layers, which outgrow a tile's memory, still blend right") {
  DrawList list = pixel_space({128, 64}, 4);
  list.background = kBlack;
  // Each slopes through its neighbours' depths, so none can be kept as a whole sheet.
  for (int layer = 0; layer < 300; ++layer) {
    const float z = static_cast<float>(layer) * 1e-3F;
    add_draw(list, rectangle(0, 0, 128, 64, z, z + 1), with_alpha(kWhite, 1.0F / 255));
  }
  const Image image = render_fast(list);
  CHECK(std::abs(image.at(0, 0).r - 255 * (1 - std::pow(254.0 / 255, 300))) < 1);
  CHECK(image == Image(image.size(), Channels::rgb, image.at(0, 0)));
}

TEST_CASE("over a transparent background an edge keeps its colour") {
  DrawList list = pixel_space({3, 1}, 4);
  list.background = {1, 1, 1, 0};
  add_draw(list, rectangle(0, 0, 1.5F, 1), to_color({200, 100, 50, 255}));
  const Image image = render_fast(list);
  CHECK(image.at(0, 0) == Rgba8{200, 100, 50, 255});
  CHECK(image.at(1, 0) == Rgba8{200, 100, 50, 128});
  CHECK(image.at(2, 0) == Rgba8{0, 0, 0, 0});
}

TEST_CASE("lighting is the formula in linear light, on the side that faces the viewer") {
  for (const float side : {1.0F, -1.0F}) {
    for (int level = 0; level < 256; level += 5) {
      DrawList list = perspective_space({3, 3}, 1, 0.1, 10);
      list.lighting.ambient = glm::vec3(0.25);
      list.lighting.lamps = {{{0.6, 0, 0.8}, false, glm::vec3(0.5)},
                             {{0, 3, 2}, true, {0, 0.4, 0}}};
      const float grey = static_cast<float>(level) / 255;
      add_draw(list, rectangle(-side, -1, side, 1, -2, -2), {grey, grey, grey, 1}).surface.shading =
          Shading::smooth;
      const Rgba8 lit = render_fast(list).at(1, 1);
      CHECK(std::abs(lit.r - 255 * srgb_from_linear(linear_from_srgb(grey) * 0.65)) < 0.7);
      CHECK(std::abs(lit.g - 255 * srgb_from_linear(linear_from_srgb(grey) * 0.97)) < 0.7);
    }
  }
}

TEST_CASE("a highlight follows the cosine to the power of the shininess") {
  for (const float shininess : {8.0F, 32.0F, 200.0F}) {
    DrawList list = pixel_space({1, 1}, 1);
    list.lighting.lamps = {{{0.28, 0, 0.96}, false, glm::vec3(1)}};
    Draw& draw = add_draw(list, rectangle(-1, -1, 2, 2), kBlack);
    draw.surface.shading = Shading::flat;
    add_material(list, draw) = {.specular = 0.5F, .shininess = shininess};
    const double expected = 0.5 * 0.96 * std::pow(std::cos(std::acos(0.96) / 2), shininess);
    CHECK(std::abs(render_fast(list).at(0, 0).r - 255 * srgb_from_linear(expected)) < 2.5);
  }
}

TEST_CASE("a texture comes out texel for texel at its own size, and averaged when far smaller") {
  Random random(3);
  Image noise({37, 21}, Channels::rgb);
  for (Rgba8& texel : noise.pixels()) {
    texel = {static_cast<std::uint8_t>(random.integer(0, 255)), 7, 200, 255};
  }
  DrawList list = pixel_space(noise.size(), 4);
  add_draw(list, rectangle(0, 0, 37, 21));
  add_texture(list, noise);
  CHECK(count_differences(render_fast(list), noise) == 0);

  Image stripes({256, 256}, Channels::rgb);
  for (std::size_t i = 0; i < stripes.pixels().size(); ++i) {
    stripes.pixels()[i] = to_rgba8(i % 2 == 0 ? kWhite : kBlack);
  }
  add_texture(list, stripes);
  CHECK(render_fast(list) == Image(noise.size(), Channels::rgb, {128, 128, 128, 255}));
}

}  // namespace pinhole::test
