#include <doctest/doctest.h>

#include <algorithm>
#include <glm/matrix.hpp>

#include "base/parallel.hpp"
#include "physical/stage.hpp"
#include "raster/rasterizer.hpp"

namespace pinhole::test {
namespace {

constexpr PassChoice kAll{true, true, true};

Stage random_stage(int seed) {
  Random random(seed);
  Stage stage(64, 4);
  stage.size.width = 83;
  stage.view.clip_from_view = seed % 3 == 2 ? glm::orthoRH_ZO(-2.6, 2.6, -2.0, 2.0, 0.0, 20.0)
                                            : glm::perspectiveRH_ZO(0.7, 1.3, 0.1, 100.0);
  stage.look_from({random.real(-3, 3), random.real(-3, 3), 5});
  stage.lighting.ambient = stage.lighting.physical_ambient = glm::vec3(0.2);
  stage.add_lamp({1, 1, 1});
  for (int k = 0; k < 5; ++k) {
    Draw& draw = add_draw(stage, bumpy_ball(5, 7, random),
                          {0.2F * k, 0.5F, 0.9F,
                           k == 3   ? 0.6F
                           : k == 4 ? 0.3F
                                    : 1});
    const auto any = [&] {
      return glm::dvec3{random.real(-1, 1), random.real(-1, 1), random.real(-1, 1)};
    };
    draw.world_from_mesh =
        glm::scale(glm::translate(glm::dmat4(1), any() * 1.5), any() * 0.3 + 0.7);
    draw.surface.shading = Shading::flat;
    draw.id = static_cast<std::uint16_t>(1000 * k + 7);
  }
  return stage;
}

struct Hit {
  double depth = 0;
  glm::dvec3 normal{0};
  double facing = 0;
  std::uint16_t id = 0;
  PrimitiveId primitive;
  glm::dvec3 barycentrics{0};
};

/// Every triangle against the ray through a point of the screen, nearest first.
std::vector<Hit> cast_ray(const DrawList& list, glm::dvec2 point) {
  const glm::dmat4 world_from_clip =
      glm::inverse(list.view.clip_from_view * list.view.view_from_world);
  const auto on_ray = [&](double z) {
    const glm::dvec4 found = world_from_clip * glm::dvec4(2 * point.x / list.size.width - 1,
                                                          1 - 2 * point.y / list.size.height, z, 1);
    return glm::dvec3(found) / found.w;
  };
  const glm::dvec3 start = on_ray(0);
  const glm::dvec3 way = glm::normalize(on_ray(1) - start);
  std::vector<Hit> hits;
  for (std::size_t index = 0; index < list.draws.size(); ++index) {
    const Draw& draw = list.draws[index];
    const MeshData& mesh = draw.mesh->data();
    for (std::uint32_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
      const auto corner = [&](int k) {
        return glm::dvec3(draw.world_from_mesh *
                          glm::dvec4(mesh.positions[mesh.triangles[triangle][k]], 1));
      };
      const glm::dmat3 system(corner(1) - corner(0), corner(2) - corner(0), -way);
      const glm::dvec3 at = glm::inverse(system) * (start - corner(0));
      if (!(at.x >= 0 && at.y >= 0 && at.x + at.y <= 1)) continue;
      const glm::dvec3 normal = glm::normalize(glm::cross(system[0], system[1]));
      const double facing = -glm::dot(normal, way);
      hits.push_back({-(list.view.view_from_world * glm::dvec4(start + way * at.z, 1)).z,
                      facing > 0 ? normal : -normal,
                      std::abs(facing),
                      draw.id,
                      {index, PrimitiveId::Kind::triangle, triangle},
                      {1 - at.x - at.y, at.x, at.y}});
    }
  }
  std::ranges::sort(hits, {}, &Hit::depth);
  return hits;
}

Passes passes_of(const DrawList& list, Simd simd = best_simd(), int threads = 0) {
  Passes passes;
  with_threads(threads, [&] { Rasterizer(simd).render_passes(list, kAll, passes); });
  return passes;
}

}  // namespace

TEST_CASE("passes agree with a ray cast") {
  for (int seed = 0; seed < 3; ++seed) {
    Stage stage = random_stage(seed);
    // Vertices snap to 1/256 pixel, so the bound on depth needs a picture of an ordinary size.
    stage.size = {640, 480};
    const Passes passes = passes_of(stage);
    int compared = 0;
    int wrong_ids = 0;
    int covered = 0;
    for (int k = 0; k < 640 * 480; k += 211, ++compared) {
      std::vector<Hit> hits = cast_ray(stage, glm::dvec2(k % 640, k / 640) + 0.5);
      std::erase_if(hits, [&](const Hit& hit) {
        return stage.draws[hit.primitive.draw].surface.color.a < 0.5F;
      });
      const Hit hit = hits.empty() ? Hit() : hits.front();
      wrong_ids += passes.id[k] != hit.id ? 1 : 0;
      if (passes.id[k] == 0) CHECK((passes.depth[k] == 0 && passes.normal[k] == glm::vec3(0)));
      const bool is_on_edge =
          std::min({hit.barycentrics.x, hit.barycentrics.y, hit.barycentrics.z}) < 1e-3;
      if (passes.id[k] != hit.id || hit.facing < 0.1 || is_on_edge) continue;
      ++covered;
      CHECK(std::abs(passes.depth[k] / hit.depth - 1) < 1e-4);
      CHECK(glm::distance(glm::dvec3(passes.normal[k]), hit.normal) < glm::radians(0.1));
    }
    CHECK(covered > 100);
    CHECK(wrong_ids <= 0.002 * compared);
  }
}

TEST_CASE("passes are the same bits on every instruction set and thread count") {
  Stage stage = random_stage(4);
  stage.size = {301, 203};
  stage.draws[0].stroke = Stroke{.width = 3};
  stage.draws[1].points = Points{.size = 5};
  const Passes expected = passes_of(stage, usable_simd().back(), 1);
  for (const Simd simd : usable_simd()) {
    for (const int threads : {2, 7}) {
      const Passes passes = passes_of(stage, simd, threads);
      CHECK((passes.depth == expected.depth && passes.normal == expected.normal &&
             passes.id == expected.id));
    }
  }
}

TEST_CASE("cut-out texels are holes in the passes, and a stroke leaves its faces' depth alone") {
  Stage stage(16);
  stage.add_card({0, 0, -1}, 4);
  stage.draws.back().id = 1;
  stage.draws.back().stroke = Stroke{};
  stage.add_card({0, 0, 2}, 2) = {
      .alpha_cutoff = 0.5F, .maps = {{MapSlot::color, map_of({{0, 0, 0, 0}, {0, 0, 0, 255}})}}};
  stage.draws.back().id = 2;
  const Passes passes = passes_of(stage);
  CHECK((passes.id[8 * 16 + 3] == 1 && passes.depth[8 * 16 + 3] == 11));
  CHECK((passes.id[8 * 16 + 12] == 2 && passes.depth[8 * 16 + 12] == 8));
}

TEST_CASE("a probe finds what a ray does, and its colours blend to the image's pixel") {
  const Stage stage = random_stage(1);
  const Image image = render_fast(stage);
  Rasterizer rasterizer(best_simd());
  int lost = 0;
  for (int k = 0; k < 83 * 64; k += 97) {
    const ProbedPixel pixel = rasterizer.probe(stage, {k % 83, k / 83});
    CHECK(pixel.color == image.pixels()[k]);
    double green = 0;
    for (const ProbedSample& sample : pixel.samples) {
      const std::vector<Hit> hits = cast_ray(stage, sample.position);
      REQUIRE(hits.size() == sample.fragments.size());
      double left = 1;
      for (std::size_t n = 0; n < hits.size(); ++n) {
        const ProbedFragment& fragment = sample.fragments[n];
        CHECK(fragment.primitive == hits[n].primitive);
        CHECK(glm::distance(fragment.barycentrics, hits[n].barycentrics) < 1e-4);
        CHECK(fragment.distance == doctest::Approx(hits[n].depth).epsilon(0.002));
        CHECK(fragment.shows == (left > 0));
        lost += fragment.shows ? 0 : 1;
        green += left * fragment.color.a / 255 * fragment.color.g / 4;
        left *= 1 - fragment.color.a / 255.0;
      }
    }
    CHECK(std::abs(green - pixel.color.g) <= 0.51);
  }
  CHECK(lost > 20);
}

}  // namespace pinhole::test
