#pragma once

#include <array>
#include <functional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "svg/box_tree.hpp"
#include "svg/faces.hpp"

namespace pinhole::svg {

/// Convex and clockwise.
using Polygon = std::vector<glm::dvec2>;

inline Polygon polygon_of(const Face& face) {
  return {face.corners[0], face.corners[1], face.corners[2]};
}

/// The points where a linear function is above 0.
struct HalfPlane {
  glm::dvec2 origin;
  glm::dvec2 gradient;
  double at_origin;

  double at(glm::dvec2 point) const { return at_origin + glm::dot(gradient, point - origin); }
};

ScreenBox box_around(std::span<const glm::dvec2> corners);
/// Whether it is larger than the slivers that rounding leaves.
bool has_area(const Polygon& polygon);
/// The parts inside and outside.
std::pair<Polygon, Polygon> split(const Polygon& polygon, const HalfPlane& plane);

/// The part of a face that lies in one more half-plane.
struct Cutter {
  Cutter(const Face& face, const HalfPlane& limit);

  /// Whether they share some area, and not just an edge.
  bool overlaps(const Polygon& polygon) const;

  /// Returns the part of a polygon that is inside, and adds convex parts for the rest.
  Polygon cut(Polygon polygon, std::vector<Polygon>& outside) const;

  std::array<HalfPlane, 4> sides;
  ScreenBox box;
};

/// Calls `keep(part)`, until it returns false, for convex parts that make up what the cutters leave
/// of the polygon.
void subtract(Polygon polygon, std::span<const Cutter> cutters,
              const std::function<bool(const Polygon&)>& keep);

/// Path data for the union of polygons, without the sides that two of them share.
std::string outline(std::span<const Polygon> polygons);

}  // namespace pinhole::svg
