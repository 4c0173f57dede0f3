#include <doctest/doctest.h>

#include <algorithm>
#include <string>

#include "support/draw_lists.hpp"

// Half-transparent white over black counts layers: a sample is 0, 128 or 192 under none, one or
// two. One sample of sixteen that is off by a layer moves its pixel by 4 levels.
namespace pinhole::test {
namespace {

constexpr Color kVeil{1, 1, 1, 0.5F};

/// A grid from −1 to 1 whose inner vertices are shaken, some of them onto sample positions.
MeshData shaken_plane(int cells, Random& random) {
  MeshData mesh;
  const auto shaken = [&](int step) {
    const double shake =
        step == 0 || step == cells || random.chance(0.3) ? 0 : random.real(-0.24, 0.24);
    return 2 * (step + shake) / cells - 1;
  };
  for (int y = 0; y <= cells; ++y) {
    for (int x = 0; x <= cells; ++x) mesh.positions.push_back(glm::vec3{shaken(x), shaken(y), 0});
  }
  const VertexIndex row = cells + 1;
  for (VertexIndex corner = 0; corner < row * cells; ++corner) {
    if (corner % row == row - 1) continue;
    mesh.triangles.push_back({corner, corner + 1, corner + row});
    mesh.triangles.push_back({corner + 1, corner + row, corner + row + 1});
  }
  return mesh;
}

void check_covered_once(DrawList& list) {
  list.background = kBlack;
  const Image once(list.size, Channels::rgb, {128, 128, 128, 255});
  for (const Simd simd : usable_simd()) {
    CHECK(count_differences(render_fast(list, simd), once) == 0);
  }
}

}  // namespace

TEST_CASE("a tiled plane covers every sample exactly once") {
  for (int seed = 0; seed < 18; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    DrawList list = pixel_space({139, 131}, std::array{1, 4, 16}[seed % 3]);
    Draw& draw = add_draw(list, shaken_plane(2 << seed / 3, random), kVeil);
    draw.world_from_mesh = glm::dmat4(128);
    draw.world_from_mesh[3] =
        seed % 2 == 0 ? glm::dvec4(64.5, 64.5, 0, 1) : glm::dvec4(64.375, 64.125, 0, 1);
    check_covered_once(list);
  }
}

TEST_CASE("so does one that the near plane and the guard band cut") {
  for (int seed = 0; seed < 12; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    DrawList list = perspective_space({97, 101}, std::array{1, 4, 16}[seed % 3], 1e-3, 1e6);
    add_draw(list, shaken_plane(3 + 4 * seed, random), kVeil).world_from_mesh = {
        {500, 0, random.real(-100, 100), 0}, {0, 500, -300, 0}, {0, 0, 1, 0}, {0, 0, -2, 1}};
    check_covered_once(list);
  }
}

TEST_CASE("a closed mesh has as many front as back faces at every sample") {
  for (int seed = 0; seed < 12; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    DrawList list = perspective_space({150, 133}, std::array{1, 4, 16}[seed % 3], 0.01, 100);
    list.background = kBlack;
    Draw& ball = add_draw(list, bumpy_ball(4 + 9 * seed, 5 + 11 * seed, random), kVeil);
    ball.world_from_mesh[3] = {random.real(-1, 1), random.real(-1, 1), random.real(-3, -1.5), 1};
    ball.surface.cull = Cull::back;
    const Image fronts = render_fast(list);
    ball.surface.cull = Cull::front;
    CHECK(count_differences(render_fast(list), fronts) == 0);
    CHECK(std::ranges::count(fronts.pixels(), Rgba8{128, 128, 128, 255}) > 500);
  }
}

TEST_CASE("from inside, a closed mesh covers every sample exactly once") {
  for (int seed = 0; seed < 9; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    DrawList list = perspective_space({211, 90}, std::array{1, 4, 16}[seed % 3], 1e-4, 100);
    add_draw(list, bumpy_ball(4 + 7 * seed, 5 + 9 * seed, random), kVeil);
    check_covered_once(list);
  }
}

}  // namespace pinhole::test
