#include <algorithm>
#include <glm/geometric.hpp>
#include <limits>

#include "strokes/arrow_head.hpp"
#include "strokes/tracer.hpp"

namespace pinhole {
namespace {

// From the tip, in lengths of the head. The line ends well inside it, cap and all.
constexpr double kLineEnd = 0.7;
constexpr double kNotch = 0.8;

}  // namespace

Tracer::Vertex Tracer::between(const Vertex& from, const Vertex& to, double share) const {
  return vertex(point_between(from.clip, to.clip, share),
                from.point.tint + (to.point.tint - from.point.tint) * static_cast<float>(share));
}

std::span<Tracer::Vertex> Tracer::draw_head(std::span<Vertex> path, bool at_start, double room,
                                            std::uint32_t sequence) {
  const auto from_tip = [&](std::size_t k) -> Vertex& {
    return path[at_start ? k : path.size() - 1 - k];
  };
  const Vertex tip = from_tip(0);
  if (!tip.is_inside) return path;
  const auto distance = [&](const Vertex& other) {
    return other.is_inside ? glm::distance(other.point.position, tip.point.position)
                           : std::numeric_limits<double>::infinity();
  };
  double reach = 0;
  for (const Vertex& other : path) reach = std::max(reach, distance(other));
  const ArrowHead full = arrow_head(job_.stroke.width, job_.pixel_scale);
  const double length = std::min(full.length, reach * room);
  if (!(length > 1e-6)) return path;

  // The line stops where it comes within the head, which may be many segments from its end.
  std::size_t beyond = 1;
  while (distance(from_tip(beyond)) < kLineEnd * length) ++beyond;
  Vertex& stop = from_tip(beyond - 1);
  double near = 0;
  double far = 1;
  for (int halving = 0; halving < 48; ++halving) {
    const double middle = (near + far) / 2;
    (distance(between(stop, from_tip(beyond), middle)) < kLineEnd * length ? near : far) = middle;
  }
  stop = between(stop, from_tip(beyond), near);

  if (stop.point.position != tip.point.position) {
    const Segment axis(job_, stop.point, tip.point, 0);
    Ink ink = axis.sloped_ink_at(axis.end());
    ink.sequence = sequence;
    const glm::dvec2 point = tip.point.position;
    const glm::dvec2 back = axis.direction() * -length;
    const glm::dvec2 side = perpendicular(back) * (full.half_width / full.length);
    pen_.draw_head({point, point + back + side, point + back * kNotch, point + back - side}, ink);
  }
  return at_start ? path.subspan(beyond - 1) : path.first(path.size() - (beyond - 1));
}

void Tracer::trace_arrow(std::span<const VertexIndex> polyline, std::size_t first_number) {
  arrow_path_.clear();
  for (const VertexIndex index : polyline) arrow_path_.push_back(vertex(index));
  std::span<Vertex> path = arrow_path_;

  // A polyline has one number more than it has segments. The heads take that.
  const std::uint32_t slices = job_.slices_per_segment;
  const auto sequence = static_cast<std::uint32_t>((first_number + polyline.size() - 1) * slices);
  const Arrow arrow = job_.stroke.arrow;
  // Two heads on a short line get half of it each, and the second sees only what the first left.
  const bool both = arrow == Arrow::both;
  if (arrow != Arrow::start) path = draw_head(path, false, both ? 0.5 : 1, sequence + slices - 1);
  if (arrow != Arrow::end) path = draw_head(path, true, both ? 1 / (2 - kLineEnd) : 1, sequence);

  pen_.set_dashes(job_.dashes.start());
  const std::size_t number = first_number + (path.data() - arrow_path_.data());
  for (std::size_t k = 1; k < path.size(); ++k) {
    draw(path[k - 1], path[k], number + k - 1, k + 1 < path.size());
  }
  pen_.finish();
}

}  // namespace pinhole
