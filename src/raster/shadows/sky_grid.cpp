#include "raster/shadows/sky_grid.hpp"

#include <algorithm>
#include <glm/matrix.hpp>

#include "base/parallel.hpp"

namespace pinhole {

void SkyGridMaker::place_points(const DrawList& list, int side, Tiler& tiler, SkyGrid& grid) {
  const int longer = std::max(list.size.width, list.size.height);
  const auto points = [&](int pixels) {
    return std::max((pixels * side + longer - 1) / longer, 2);
  };
  grid.size = list_.size = {points(list.size.width), points(list.size.height)};
  grid.per_pixel =
      glm::vec2(grid.size.width, grid.size.height) / glm::vec2(list.size.width, list.size.height);
  list_.view = list.view;
  list_.lighting.light_from_world = list.lighting.light_from_world;
  list_.draws.clear();
  for (const Draw& draw : list.draws) {
    if (draw.surface.shading != Shading::physical || !draw.fill) continue;
    Draw& faces = list_.draws.emplace_back(draw);
    faces.stroke = {};
    faces.points = {};
  }
  const Frame& frame = tiler.draw_passes(list_, Purpose::passes, {true, true, false}, passes_);
  grid.has_eye = frame.has_eye;

  const glm::dmat4 light_from_screen = frame.light_from_screen();
  const glm::mat3 turn(list.lighting.light_from_world);
  grid.points.resize(grid.size.area());
  parallel_ranges(grid.size.height, 32, [&](int begin, int end) {
    for (int y = begin; y < end; ++y) {
      for (int x = 0, k = y * grid.size.width; x < grid.size.width; ++x, ++k) {
        SkyPoint& point = grid.points[k] = {};
        if (passes_.normal[k] == glm::vec3(0)) continue;
        // The point of the pixel's line of sight that has this z.
        const glm::dvec4 from = light_from_screen * glm::dvec4(x + 0.5, y + 0.5, 0, 1);
        const glm::dvec4 way = light_from_screen[2];
        const double z = -passes_.depth[k];
        const glm::dvec4 hit = from * (way.z - z * way.w) - way * (from.z - z * from.w);
        if (hit.w == 0) continue;
        point.position = glm::dvec3(hit) * (1 / hit.w);
        point.normal = glm::normalize(turn * passes_.normal[k]);
      }
    }
  });
}

}  // namespace pinhole
