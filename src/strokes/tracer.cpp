#include "strokes/tracer.hpp"

#include <algorithm>
#include <cmath>

#include "geometry/projection-inl.h"

namespace pinhole {
namespace {

template <class T>
PathPoint project(const Clip<T>& clip, glm::vec4 tint, Size size) {
  const auto ndc = HWY_NAMESPACE::divide_by_w(clip);
  const auto screen = HWY_NAMESPACE::map_to_screen(ndc, size);
  return {{screen.x, screen.y}, ndc.depth, clip.w, tint};
}

/// Keeps a point in the eye's own plane, where w is 0, at a finite place.
PathPoint project_in_double(Clip<double> clip, glm::vec4 tint, Size size) {
  constexpr double kLeastW = 1e-60;
  clip.w = std::max(clip.w, kLeastW);
  return project(clip, tint, size);
}

struct CutEnd {
  Clip<double> clip;
  glm::vec4 tint;
};

/// Moves the end that lies beyond a plane onto it. False if both ends do.
template <class Distance>
bool cut_at_plane(CutEnd& first, CutEnd& second, const Distance& distance_inside) {
  const bool first_is_inside = distance_inside(first.clip) >= 0;
  if (first_is_inside == (distance_inside(second.clip) >= 0)) return first_is_inside;
  const CutEnd& inside = first_is_inside ? first : second;
  CutEnd& outside = first_is_inside ? second : first;
  const double margin = distance_inside(inside.clip);
  const double share = margin / (margin - distance_inside(outside.clip));
  const auto mix = [&](double Clip<double>::*part) {
    return inside.clip.*part + (outside.clip.*part - inside.clip.*part) * share;
  };
  using C = Clip<double>;
  outside = {{mix(&C::x), mix(&C::y), mix(&C::depth), mix(&C::w)},
             inside.tint + (outside.tint - inside.tint) * static_cast<float>(share)};
  return true;
}

}  // namespace

Tracer::Vertex Tracer::vertex(VertexIndex index) const {
  const glm::vec3 position = job_.positions[index];
  const auto clip =
      HWY_NAMESPACE::transform(job_.clip_from_mesh, position.x, position.y, position.z);
  const Color tint = job_.colors.empty() ? kWhite : to_color(job_.colors[index]);
  Vertex vertex{{clip.x, clip.y, clip.depth, clip.w},
                !job_.clips_depth || (clip.depth >= 0 && clip.depth <= clip.w),
                project(clip, {tint.r, tint.g, tint.b, tint.a}, job_.size)};
  // Floats give a line's end the very depth of its face's vertex; doubles only mend an overflow.
  const PathPoint& point = vertex.point;
  if (!std::isfinite(point.position.x + point.position.y + point.depth)) {
    vertex.point = project_in_double(vertex.clip, point.tint, job_.size);
  }
  return vertex;
}

void Tracer::draw(const Vertex& from, const Vertex& to, std::size_t number, bool goes_on) {
  PathPoint start = from.point;
  PathPoint stop = to.point;
  if (!from.is_inside || !to.is_inside) {
    CutEnd first{from.clip, start.tint};
    CutEnd second{to.clip, stop.tint};
    const auto inside_near = [](const Clip<double>& clip) { return clip.w - clip.depth; };
    const auto inside_far = [](const Clip<double>& clip) { return clip.depth; };
    if (!cut_at_plane(first, second, inside_near) || !cut_at_plane(first, second, inside_far)) {
      return;
    }
    if (!from.is_inside) {
      start = project_in_double(first.clip, first.tint, job_.size);
      pen_.restart_dashes();
    }
    if (!to.is_inside) stop = project_in_double(second.clip, second.tint, job_.size);
  }
  if (start.position != stop.position) {
    pen_.draw(Segment(job_, start, stop, number), goes_on && to.is_inside);
  }
  if (!to.is_inside) pen_.lift();
}

void Tracer::trace(std::span<const VertexIndex> polyline, std::size_t first_number) {
  if (polyline.size() < 2) return;
  const bool is_closed = polyline.front() == polyline.back();
  Vertex from = vertex(polyline.front());
  pen_.restart_dashes();
  if (is_closed && from.is_inside) pen_.begin_loop();
  for (std::size_t k = 1; k < polyline.size(); ++k) {
    const Vertex to = vertex(polyline[k]);
    draw(from, to, first_number + k - 1, is_closed || k + 1 < polyline.size());
    from = to;
  }
  pen_.finish();
}

void Tracer::trace_chain(std::span<const VertexIndex> chain, std::size_t first_number) {
  const std::size_t edges = chain.size() - 1;
  pen_.restart_dashes();
  Vertex from = vertex(chain.front());
  for (std::size_t k = 0; k < edges; ++k) {
    const Vertex to = vertex(chain[k + 1]);
    draw(from, to, first_number + k, false);
    from = to;
  }
}

}  // namespace pinhole
