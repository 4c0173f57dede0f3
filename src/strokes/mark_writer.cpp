#include "strokes/mark_writer.hpp"

#include <algorithm>
#include <glm/geometric.hpp>

#include "pipeline/convex_polygon.hpp"

namespace pinhole {
namespace {

using Quad = std::array<glm::dvec2, 4>;

/// Keeps the points where side · (coordinate − limit) ≤ 0.
struct Border {
  int axis;
  double side;
  double limit;

  bool keeps(glm::dvec2 point) const { return side * (point[axis] - limit) <= 0; }
  glm::dvec2 crossing(glm::dvec2 inside, glm::dvec2 outside) const {
    glm::dvec2 point =
        inside + (outside - inside) * ((limit - inside[axis]) / (outside[axis] - inside[axis]));
    point[axis] = limit;
    return point;
  }
};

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
  ConvexPolygon<glm::dvec2> polygon;
  for (const glm::dvec2& corner : corners) polygon.add(corner);
  for (int axis = 0; axis < 2; ++axis) {
    polygon.cut(Border{axis, -1, -kMarkMargin});
    polygon.cut(Border{axis, 1, size_[axis] + kMarkMargin});
  }
  for_each_quad(polygon.vertices(), [&](const Quad& quad) { add_within_margin(quad, ink); });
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
