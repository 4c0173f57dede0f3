#include "canvas/point_marks.hpp"

#include "base/parallel.hpp"
#include "pipeline/projection-inl.h"
#include "strokes/mark_writer.hpp"

namespace pinhole {

void point_marks(const DrawList& list, const Draw& draw, const Points& points,
                 const ClipRows<float>& clip_from_mesh, const MarkSink& sink) {
  constexpr std::size_t kPointsPerTask = 8192;
  const MeshData& mesh = draw.mesh->data();
  const bool is_tinted = points.uses_vertex_colors && !mesh.colors.empty();
  const std::size_t count = points.all_vertices ? mesh.positions.size() : mesh.points.size();
  parallel_ranges(count, kPointsPerTask, [&](std::size_t begin, std::size_t end) {
    MarkWriter marks(list.size, sink);
    Ink ink{.color = to_rgba8(points.color)};
    for (std::size_t point = begin; point < end; ++point) {
      const std::size_t vertex = points.all_vertices ? point : mesh.points[point];
      const glm::vec3 at = mesh.positions[vertex];
      const auto clip = HWY_NAMESPACE::transform(clip_from_mesh, at.x, at.y, at.z);
      if (clip.w <= 0 || (list.view.clips_depth && !HWY_NAMESPACE::is_in_depth(clip))) continue;
      const auto screen = HWY_NAMESPACE::map_to_screen(HWY_NAMESPACE::divide_by_w(clip), list.size);
      const glm::dvec2 low = glm::dvec2(screen.x, screen.y) - points.size / 2;
      const glm::dvec2 high = glm::dvec2(screen.x, screen.y) + points.size / 2;
      if (is_tinted) ink.color = to_rgba8(points.color * to_color(mesh.colors[vertex]));
      ink.sequence = point;
      marks.add_quad({low, {high.x, low.y}, high, {low.x, high.y}}, ink);
    }
    marks.flush();
  });
}

}  // namespace pinhole
