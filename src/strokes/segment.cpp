#include "strokes/segment.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "strokes/rectangle-inl.h"

namespace pinhole {
namespace {

using ScreenPoint = HWY_NAMESPACE::Screen<double>;

ScreenPoint on_screen(glm::dvec2 point) {
  return {point.x, point.y};
}

glm::dvec2 as_vector(ScreenPoint point) {
  return {point.x, point.y};
}

}  // namespace

Segment::Segment(const StrokeJob& job, const PathPoint& from, const PathPoint& to,
                 std::size_t number)
    : job_(job), from_(from), to_(to), first_sequence_(number * job.slices_per_segment) {
  const auto way = HWY_NAMESPACE::heading(on_screen(from.position), from.depth,
                                          on_screen(to.position), to.depth);
  direction_ = as_vector(way.along);
  depth_per_pixel_ = way.depth_per_pixel;
  nearest_depth_ = way.nearest_depth;
  begin_ = glm::dot(from.position - job.centre(), direction_);
  end_ = std::max(begin_, glm::dot(to.position - job.centre(), direction_));
  foot_ = begin_ + end_ > 0 ? from.position - direction_ * begin_ : to.position - direction_ * end_;
  if (!job.colors.empty() && begin_ < end_) {
    const glm::vec4 change = glm::abs(to.tint - from.tint);
    const double levels = 255 * std::max({change.r, change.g, change.b, change.a});
    const double most = job.slices_per_segment;
    slices_ = static_cast<std::uint32_t>(std::min({levels + 1, 2 * way.length + 1, most}));
  }
}

double Segment::visible_reach() const {
  const glm::dvec2 centre = job_.centre();
  const glm::dvec2 normal = perpendicular(direction_);
  const double radius = job_.stroke.width / 2;
  const double aside = std::abs(glm::dot(foot_ - centre, normal));
  if (aside > glm::dot(glm::abs(normal), centre) + radius) return -1;
  return glm::dot(glm::abs(direction_), centre) + (job_.stroke.cap == Cap::butt ? 1 : 1 + radius);
}

// Slices are even steps in clip space, where colour is linear. That makes it perspective-correct.
std::uint32_t Segment::slice_at(double place) const {
  if (slices_ == 1 || place <= begin_) return 0;
  if (place >= end_) return slices_ - 1;
  const double passed = (place - begin_) * from_.w;
  const double share = passed / (passed + (end_ - place) * to_.w);
  return std::min(slices_ - 1, static_cast<std::uint32_t>(share * slices_));
}

double Segment::slice_end(std::uint32_t slice) const {
  const double passed = (slice + 1) * to_.w;
  const double ahead = (slices_ - slice - 1) * from_.w;
  return (begin_ * ahead + end_ * passed) / (passed + ahead);
}

Ink Segment::ink(double place, std::uint32_t slice) const {
  Rgba8 color = job_.stored_color;
  if (!job_.colors.empty()) {
    const float share = (static_cast<float>(slice) + 0.5F) / static_cast<float>(slices_);
    const glm::vec4 tint = from_.tint + (to_.tint - from_.tint) * share;
    color = to_rgba8(job_.color * Color{tint.r, tint.g, tint.b, tint.a});
  }
  // Counting from the closer end gives each end exactly its vertex's depth.
  const double depth = place - begin_ <= end_ - place
                           ? from_.depth + depth_per_pixel_ * (place - begin_)
                           : to_.depth + depth_per_pixel_ * (place - end_);
  return {point(place), depth, glm::dvec2(0), depth, color, first_sequence_ + slice};
}

Ink Segment::ink_at(double place) const {
  return ink(place, slice_at(place));
}

Ink Segment::sloped_ink_at(double place) const {
  Ink sloped = ink_at(place);
  sloped.depth_per_pixel = direction_ * depth_per_pixel_;
  sloped.nearest_depth = nearest_depth_;
  return sloped;
}

void Segment::add_rectangles(double from, double to, MarkWriter& marks) const {
  const std::uint32_t last = slice_at(to);
  for (std::uint32_t slice = std::min(slice_at(from), last); from < to; ++slice) {
    const double until = slice == last ? to : std::clamp(slice_end(slice), from, to);
    Ink sloped = ink(from, slice);
    const auto [corners, depth_per_pixel] =
        HWY_NAMESPACE::widen(on_screen(sloped.origin), on_screen(point(until)),
                             on_screen(direction_), depth_per_pixel_, job_.stroke.width / 2);
    sloped.depth_per_pixel = as_vector(depth_per_pixel);
    sloped.nearest_depth = nearest_depth_;
    marks.add_quad({as_vector(corners[0]), as_vector(corners[1]), as_vector(corners[2]),
                    as_vector(corners[3])},
                   sloped);
    from = until;
  }
}

}  // namespace pinhole
