#include "strokes/point_marks.hpp"

#include <cmath>
#include <vector>

#include "base/parallel.hpp"
#include "pipeline/projection-inl.h"
#include "strokes/caps_and_joins.hpp"

namespace pinhole {
namespace {

std::size_t point_count(const MeshData& mesh, const Points& points) {
  return points.all_vertices ? mesh.positions.size() : mesh.points.size();
}

/// Calls `visit(number, point)` for those of points [begin, end) that the camera sees.
template <class Visit>
void place_points(const DrawList& list, const MeshData& mesh, const Points& points,
                  const ClipRows<float>& clip_from_mesh, std::size_t begin, std::size_t end,
                  const Visit& visit) {
  const bool is_tinted = points.uses_vertex_colors && !mesh.colors.empty();
  Rgba8 color = to_rgba8(points.color);
  for (std::size_t number = begin; number < end; ++number) {
    const auto vertex =
        static_cast<VertexIndex>(points.all_vertices ? number : mesh.points[number]);
    const glm::vec3 at = mesh.positions[vertex];
    const auto clip = HWY_NAMESPACE::transform(clip_from_mesh, at.x, at.y, at.z);
    if (clip.w <= 0 || (list.view.clips_depth && !HWY_NAMESPACE::is_in_depth(clip))) continue;
    const auto ndc = HWY_NAMESPACE::divide_by_w(clip);
    const auto screen = HWY_NAMESPACE::map_to_screen(ndc, list.size);
    if (!std::isfinite(screen.x + screen.y)) continue;
    if (is_tinted) color = to_rgba8(points.color * to_color(mesh.colors[vertex]));
    visit(number, PlacedPoint{{screen.x, screen.y}, ndc.depth, color, vertex});
  }
}

}  // namespace

void for_each_point(const DrawList& list, const Draw& draw, const Points& points,
                    const ClipRows<float>& clip_from_mesh,
                    const std::function<void(const PlacedPoint&)>& visit) {
  const MeshData& mesh = draw.mesh->data();
  place_points(list, mesh, points, clip_from_mesh, 0, point_count(mesh, points),
               [&](std::size_t /*number*/, const PlacedPoint& point) { visit(point); });
}

void point_marks(const DrawList& list, const Draw& draw, const Points& points,
                 const ClipRows<float>& clip_from_mesh, float lift, const MarkSink& sink) {
  constexpr std::size_t kPointsPerTask = 8192;
  const MeshData& mesh = draw.mesh->data();
  const double half = points.size / 2;
  const std::vector<glm::dvec2> rim =
      points.shape == PointShape::round ? circle_corners(half) : std::vector<glm::dvec2>();
  const bool follows_listing = list.renderer == RendererKind::canvas;
  const auto add_range = [&](std::size_t begin, std::size_t end) {
    MarkWriter marks(list.size, sink);
    std::vector<glm::dvec2> disc(rim.size());
    const auto add = [&](std::size_t number, const PlacedPoint& point) {
      const double depth = point.depth + lift;
      const auto sequence = static_cast<std::uint32_t>(follows_listing ? number : point.vertex);
      const Ink ink{point.position, depth, glm::dvec2(0), depth, point.color, sequence};
      if (points.shape == PointShape::round) {
        for (std::size_t k = 0; k < rim.size(); ++k) disc[k] = point.position + rim[k];
        return marks.add_polygon(disc, ink);
      }
      const glm::dvec2 low = point.position - half;
      const glm::dvec2 high = point.position + half;
      marks.add_quad({low, {high.x, low.y}, high, {low.x, high.y}}, ink);
    };
    place_points(list, mesh, points, clip_from_mesh, begin, end, add);
    marks.flush();
  };
  parallel_ranges(point_count(mesh, points), kPointsPerTask, add_range);
}

}  // namespace pinhole
