#include "strokes/tracer.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "pipeline/projection-inl.h"

namespace pinhole {
namespace {

template <class T>
PathPoint project(const ClipPoint<T>& clip, glm::vec4 tint, Size size) {
  const auto ndc = HWY_NAMESPACE::divide_by_w(clip);
  const auto screen = HWY_NAMESPACE::map_to_screen(ndc, size);
  return {{screen.x, screen.y}, ndc.depth, clip.w, tint};
}

/// Keeps a point in the eye's own plane, where w is 0, at a finite place.
PathPoint project_in_double(ClipPoint<double> clip, glm::vec4 tint, Size size) {
  constexpr double kLeastW = 1e-60;
  clip.w = std::max(clip.w, kLeastW);
  return project(clip, tint, size);
}

struct CutEnd {
  ClipPoint<double> clip;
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
  outside = {point_between(inside.clip, outside.clip, share),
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
                !job_.clips_depth || HWY_NAMESPACE::is_in_depth(clip),
                project(clip, {tint.r, tint.g, tint.b, tint.a}, job_.size)};
  // Floats give a line's end the very depth of its face's vertex; doubles only mend an overflow.
  const PathPoint& point = vertex.point;
  if (!std::isfinite(point.position.x + point.position.y + point.depth)) {
    vertex.point = project_in_double(vertex.clip, point.tint, job_.size);
  }
  return vertex;
}

Tracer::Vertex Tracer::vertex(const ClipPoint<double>& clip, glm::vec4 tint) const {
  return {clip, !job_.clips_depth || HWY_NAMESPACE::is_in_depth(clip),
          project_in_double(clip, tint, job_.size)};
}

void Tracer::draw(const Vertex& from, const Vertex& to, std::size_t number, bool goes_on) {
  PathPoint start = from.point;
  PathPoint stop = to.point;
  if (!from.is_inside || !to.is_inside) {
    CutEnd first{from.clip, start.tint};
    CutEnd second{to.clip, stop.tint};
    const auto inside_near = [](const ClipPoint<double>& clip) { return clip.w - clip.depth; };
    const auto inside_far = [](const ClipPoint<double>& clip) { return clip.depth; };
    if (!cut_at_plane(first, second, inside_near) || !cut_at_plane(first, second, inside_far)) {
      return;
    }
    if (!from.is_inside) {
      start = project_in_double(first.clip, first.tint, job_.size);
      pen_.set_dashes(job_.dashes.start());
    }
    if (!to.is_inside) stop = project_in_double(second.clip, second.tint, job_.size);
  }
  if (!job_.features.empty()) {
    start.depth += job_.features[number].lift;
    stop.depth += job_.features[number].lift;
  }
  if (start.position != stop.position) {
    pen_.draw(Segment(job_, start, stop, number), goes_on && to.is_inside);
  }
  if (!to.is_inside) pen_.lift();
}

void Tracer::trace(std::span<const VertexIndex> polyline, std::size_t first_number) {
  if (polyline.size() < 2) return;
  if (job_.stroke.arrow == Arrow::none) return trace_plain(polyline, first_number);
  trace_arrow(polyline, first_number);
}

void Tracer::trace_plain(std::span<const VertexIndex> polyline, std::size_t first_number) {
  const bool is_closed = polyline.front() == polyline.back();
  Vertex from = vertex(polyline.front());
  pen_.set_dashes(job_.dashes.start());
  if (is_closed && from.is_inside) pen_.begin_loop();
  for (std::size_t k = 1; k < polyline.size(); ++k) {
    const Vertex to = vertex(polyline[k]);
    draw(from, to, first_number + k - 1, is_closed || k + 1 < polyline.size());
    from = to;
  }
  pen_.finish();
}

Tracer::StraightRun Tracer::straight_run(std::span<const VertexIndex> chain) const {
  constexpr double kMostAside = 0.02;
  const Vertex first = vertex(chain.front());
  glm::dvec2 farthest(0);
  glm::dvec2 last(0);
  double travelled = 0;
  std::size_t edges = 0;
  for (; first.is_inside && edges + 1 < chain.size(); ++edges) {
    const Vertex next = vertex(chain[edges + 1]);
    const glm::dvec2 offset = next.point.position - first.point.position;
    const double extent = std::max(glm::length(offset), glm::length(farthest));
    if (!next.is_inside ||
        std::abs(glm::dot(perpendicular(farthest), offset)) > kMostAside * extent) {
      break;
    }
    if (extent > glm::length(farthest)) farthest = offset;
    travelled += glm::distance(last, offset);
    last = offset;
  }
  const bool doubles_back = travelled > glm::length(last) + job_.dashes.period() / 2;
  if (farthest == glm::dvec2(0) || !(doubles_back || travelled > 2 * job_.dashes.period())) {
    return {std::max<std::size_t>(edges, 1), std::nullopt};
  }
  return {edges, glm::normalize(farthest)};
}

// In a square-on view many hidden edges fall on one line, where dashes out of step would add up to
// a solid one. So a straight run takes its dashes from its place in the image instead.
void Tracer::trace_chain(std::span<const VertexIndex> chain,
                         std::span<const std::uint32_t> numbers) {
  const bool aligns_dashes = job_.stroke.hidden == Hidden::dashed;
  StraightRun run{aligns_dashes ? 0 : chain.size(), std::nullopt};
  pen_.set_dashes(job_.dashes.start());
  Vertex from = vertex(chain.front());
  for (std::size_t k = 0; k + 1 < chain.size(); ++k, --run.edges) {
    if (run.edges == 0) run = straight_run(chain.subspan(k));
    const Vertex to = vertex(chain[k + 1]);
    if (run.direction) {
      const glm::dvec2 start = from.point.position;
      const double way = glm::dot(to.point.position - start, *run.direction) < 0 ? -1 : 1;
      pen_.set_dashes(job_.dashes.centred(way * glm::dot(start - job_.centre(), *run.direction)));
    }
    draw(from, to, numbers[k], false);
    from = to;
  }
}

}  // namespace pinhole
