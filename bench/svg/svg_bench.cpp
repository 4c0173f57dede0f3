// Writes two overlapping balls as SVG, with ever more edges.

#include <fmt/core.h>

#include <cstdlib>
#include <glm/ext/matrix_transform.hpp>

#include "io/svg/svg_file.hpp"
#include "stopwatch.hpp"
#include "strokes/edges.hpp"
#include "support/draw_lists.hpp"

namespace pinhole {
namespace {

DrawList two_balls(int rings, bool is_filled, std::uint64_t seed) {
  test::Random random(seed);
  DrawList list = test::perspective_space({1920, 1080}, 4, 0.1, 10);
  list.lighting.ambient = glm::vec3(0.2F);
  list.lighting.lamps.push_back({.radiance = glm::vec3(0.8F)});
  for (const float x : {-0.6F, 0.6F}) {
    Draw& draw = test::add_draw(list, test::bumpy_ball(rings, 2 * rings, random));
    draw.world_from_mesh = glm::translate(glm::dmat4(1), {x, 0, -2});
    draw.fill = is_filled;
    draw.surface.shading = Shading::flat;
    draw.stroke = Stroke{.hidden = is_filled ? Hidden::hide : Hidden::dashed};
  }
  return list;
}

}  // namespace
}  // namespace pinhole

int main(int argc, char** argv) try {
  using namespace pinhole;
  const std::uint64_t seed = argc > 1 ? std::strtoull(argv[1], nullptr, 10) : 1;
  std::puts(
      "| figure | edges | kB | bytes an edge | ms | µs an edge |\n"
      "|---|---|---|---|---|---|");
  for (const bool is_filled : {false, true}) {
    for (const int rings : {10, 32, 100}) {
      const DrawList list = two_balls(rings, is_filled, seed);
      const double edges = 2.0 * face_edges(*list.draws[0].mesh, Edges::polygons).size();
      double bytes = 0;
      const double time = bench::best_milliseconds(
          1, [&] { bytes = encode_svg(list, best_simd()).size(); }, 300);
      fmt::print("| {} | {} | {:.0f} | {:.1f} | {:.1f} | {:.1f} |\n",
                 is_filled ? "flat faces and edges" : "hidden lines dashed", edges, bytes / 1000,
                 bytes / edges, time, 1000 * time / edges);
    }
  }
  return EXIT_SUCCESS;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return EXIT_FAILURE;
}
