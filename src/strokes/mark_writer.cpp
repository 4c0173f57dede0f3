#include "strokes/mark_writer.hpp"

#include <algorithm>
#include <glm/geometric.hpp>

namespace pinhole {
namespace {

using Quad = std::array<glm::dvec2, 4>;

/// A quadrilateral that four lines have cut. Exact arithmetic would need only eight corners.
struct CutQuad {
  std::array<glm::dvec2, 20> corners;
  std::size_t count = 0;
};

/// Keeps the part where side · (coordinate − limit) ≤ 0. It interpolates from the inside corner, so
/// two pieces that share an edge still share it.
CutQuad cut(const CutQuad& polygon, int axis, double side, double limit) {
  CutQuad kept;
  const auto is_inside = [&](glm::dvec2 corner) { return side * (corner[axis] - limit) <= 0; };
  for (std::size_t k = 0; k < polygon.count; ++k) {
    glm::dvec2 from = polygon.corners[k];
    glm::dvec2 to = polygon.corners[(k + 1) % polygon.count];
    if (is_inside(from)) kept.corners[kept.count++] = from;
    if (is_inside(from) == is_inside(to)) continue;
    if (is_inside(to)) std::swap(from, to);
    glm::dvec2 crossing = from + (to - from) * ((limit - from[axis]) / (to[axis] - from[axis]));
    crossing[axis] = limit;
    kept.corners[kept.count++] = crossing;
  }
  return kept;
}

/// Slices a convex polygon from both ends inward, which keeps the slices of a disc compact.
template <class Add>
void for_each_quad(std::span<const glm::dvec2> corners, const Add& add) {
  for (; corners.size() >= 3; corners = corners.subspan(1, corners.size() - 2)) {
    add(Quad{corners[0], corners[1], corners[corners.size() - 2], corners.back()});
  }
}

float finite_float(double value) {
  constexpr double kLargest = 1e30;
  return static_cast<float>(std::clamp(value, -kLargest, kLargest));
}

}  // namespace

void MarkWriter::add_quad(const Quad& corners, const Ink& ink) {
  const glm::dvec2 low =
      glm::min(glm::min(corners[0], corners[1]), glm::min(corners[2], corners[3]));
  const glm::dvec2 high =
      glm::max(glm::max(corners[0], corners[1]), glm::max(corners[2], corners[3]));
  if (!(high.x > 0 && high.y > 0 && low.x < size_.x && low.y < size_.y)) return;
  if (std::max({-low.x, -low.y, high.x - size_.x, high.y - size_.y}) <= kMarkMargin) {
    return add_within_margin(corners, ink);
  }
  CutQuad polygon{{corners[0], corners[1], corners[2], corners[3]}, corners.size()};
  for (int axis = 0; axis < 2; ++axis) {
    polygon = cut(cut(polygon, axis, -1, -kMarkMargin), axis, 1, size_[axis] + kMarkMargin);
  }
  for_each_quad(std::span(polygon.corners).first(polygon.count),
                [&](const Quad& quad) { add_within_margin(quad, ink); });
}

void MarkWriter::add_polygon(std::span<const glm::dvec2> corners, const Ink& ink) {
  for_each_quad(corners, [&](const Quad& quad) { add_quad(quad, ink); });
}

void MarkWriter::add_within_margin(const Quad& corners, const Ink& ink) {
  Mark& mark = add();
  for (std::size_t k = 0; k < corners.size(); ++k) {
    mark.x[k] = static_cast<float>(corners[k].x);
    mark.y[k] = static_cast<float>(corners[k].y);
  }
  mark.depth = finite_float(ink.depth + glm::dot(ink.depth_per_pixel, corners[0] - ink.origin));
  mark.depth_per_x = finite_float(ink.depth_per_pixel.x);
  mark.depth_per_y = finite_float(ink.depth_per_pixel.y);
  mark.nearest_depth = finite_float(ink.nearest_depth);
  mark.color = ink.color;
  mark.sequence = ink.sequence;
}

void MarkWriter::flush() {
  if (count_ > 0) sink_(std::span(batch_).first(count_));
  count_ = 0;
}

}  // namespace pinhole
