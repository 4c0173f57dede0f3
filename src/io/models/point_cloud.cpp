#include "io/models/point_cloud.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "io/models/conventions.hpp"
#include "io/models/vertex_selection.hpp"

namespace pinhole {

void warn_of_lost_points(std::size_t count, References& references) {
  if (count == 0) return;
  references.warn(fmt::format("left out {} whose position is not finite", counted(count, "point")));
}

void clean_point_cloud(MeshData& cloud, References& references) {
  if (std::ranges::all_of(cloud.normals, [](const glm::vec3& n) { return n == glm::vec3(0); })) {
    cloud.normals = {};
  }
  if (std::ranges::all_of(cloud.positions, is_finite_point)) return;
  Buffer<VertexIndex> kept;
  for (VertexIndex k = 0; k < cloud.positions.size(); ++k) {
    if (is_finite_point(cloud.positions[k])) kept.push_back(k);
  }
  if (kept.empty()) fail("no point's position is a finite number");
  warn_of_lost_points(cloud.positions.size() - kept.size(), references);
  cloud = select_vertices(cloud, kept);
}

}  // namespace pinhole
