#include "svg/polygons.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <utility>

#include "svg/markup.hpp"

namespace pinhole::svg {
namespace {

/// In square pixels.
constexpr double kLeastArea = 1e-4;

/// A quick test. If it is false, they certainly do not overlap.
bool may_overlap(const Cutter& cutter, const Polygon& polygon) {
  return box_around(polygon).meets(cutter.box) &&
         std::ranges::all_of(cutter.sides, [&](const HalfPlane& side) {
           return std::ranges::any_of(polygon, [&](glm::dvec2 at) { return side.at(at) > 0; });
         });
}

/// A point as it is written.
using GridPoint = std::pair<std::int32_t, std::int32_t>;
using GridSide = std::pair<GridPoint, GridPoint>;

/// Sorted, after each side has cancelled one that runs the other way.
std::vector<GridSide> unshared_sides(std::span<const Polygon> polygons) {
  const auto on_grid = [](glm::dvec2 point) {
    return GridPoint(std::lround(point.x * kStepsPerPixel), std::lround(point.y * kStepsPerPixel));
  };
  std::vector<GridSide> rising;
  std::vector<GridSide> falling;
  for (const Polygon& polygon : polygons) {
    GridPoint from = on_grid(polygon.back());
    for (const glm::dvec2 corner : polygon) {
      const GridPoint to = on_grid(corner);
      if (from < to) rising.emplace_back(from, to);
      if (to < from) falling.emplace_back(to, from);
      from = to;
    }
  }
  std::ranges::sort(rising);
  std::ranges::sort(falling);
  std::vector<GridSide> sides;
  std::ranges::set_difference(falling, rising, std::back_inserter(sides));
  for (GridSide& side : sides) std::swap(side.first, side.second);
  std::ranges::set_difference(rising, falling, std::back_inserter(sides));
  std::ranges::sort(sides);
  return sides;
}

}  // namespace

ScreenBox box_around(std::span<const glm::dvec2> corners) {
  ScreenBox box;
  for (const glm::dvec2 corner : corners) box.add({{corner, 0}, {corner, 0}});
  return box;
}

bool has_area(const Polygon& polygon) {
  double twice = 0;
  for (std::size_t k = 2; k < polygon.size(); ++k) {
    twice += wedge(polygon[k - 1] - polygon[0], polygon[k] - polygon[0]);
  }
  return twice > 2 * kLeastArea;
}

std::pair<Polygon, Polygon> split(const Polygon& polygon, const HalfPlane& plane) {
  std::pair<Polygon, Polygon> parts;
  for (std::size_t k = 0; k < polygon.size(); ++k) {
    const glm::dvec2 from = polygon[k];
    const glm::dvec2 to = polygon[(k + 1) % polygon.size()];
    const double start = plane.at(from);
    const double stop = plane.at(to);
    (start > 0 ? parts.first : parts.second).push_back(from);
    if ((start > 0) == (stop > 0)) continue;
    parts.first.push_back(from + (to - from) * (start / (start - stop)));
    parts.second.push_back(parts.first.back());
  }
  return parts;
}

Cutter::Cutter(const Face& face, const HalfPlane& limit)
    : sides{limit}, box(ScreenBox::around(face.corners)) {
  for (std::size_t k = 0; k < 3; ++k) {
    const glm::dvec2 way = face.corners[(k + 1) % 3] - face.corners[k];
    sides[k + 1] = {face.corners[k], {-way.y, way.x}, 0};
  }
}

bool Cutter::overlaps(const Polygon& polygon) const {
  if (!may_overlap(*this, polygon)) return false;
  Polygon shared = polygon;
  for (const HalfPlane& side : sides) shared = split(shared, side).first;
  return has_area(shared);
}

Polygon Cutter::cut(Polygon polygon, std::vector<Polygon>& outside) const {
  for (const HalfPlane& side : sides) {
    std::pair<Polygon, Polygon> halves = split(polygon, side);
    polygon = std::move(halves.first);
    if (has_area(halves.second)) outside.push_back(std::move(halves.second));
  }
  return polygon;
}

void subtract(Polygon polygon, std::span<const Cutter> cutters,
              const std::function<bool(const Polygon&)>& keep) {
  // In a scattered order each cut about halves the work that is left, as in a quicksort.
  std::vector<std::uint32_t> order(cutters.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [](std::uint32_t index) { return index * 0x9E3779B1U; });

  std::vector<std::pair<Polygon, std::vector<std::uint32_t>>> waiting;
  waiting.emplace_back(std::move(polygon), std::move(order));
  while (!waiting.empty()) {
    Polygon part = std::move(waiting.back().first);
    std::vector<std::uint32_t> near = std::move(waiting.back().second);
    waiting.pop_back();
    while (!near.empty() && !cutters[near.back()].overlaps(part)) near.pop_back();
    if (near.empty()) {
      if (!keep(part)) return;
      continue;
    }
    std::vector<Polygon> outside;
    cutters[near.back()].cut(std::move(part), outside);
    near.pop_back();
    for (Polygon& rest : outside) {
      std::vector<std::uint32_t> still_near;
      for (const std::uint32_t index : near) {
        if (may_overlap(cutters[index], rest)) still_near.push_back(index);
      }
      waiting.emplace_back(std::move(rest), std::move(still_near));
    }
  }
}

std::string outline(std::span<const Polygon> polygons) {
  // As many sides leave each point as reach it, so a walk along them can end only where it began.
  const std::vector<GridSide> sides = unshared_sides(polygons);
  std::vector<bool> is_walked(sides.size());
  std::string data;
  std::vector<glm::dvec2> loop;
  for (std::size_t first = 0; first < sides.size(); ++first) {
    if (is_walked[first]) continue;
    loop.clear();
    for (std::size_t at = first;;) {
      is_walked[at] = true;
      const auto [from, to] = sides[at];
      loop.push_back(glm::dvec2(from.first, from.second) / double{kStepsPerPixel});
      if (to == sides[first].first) break;
      at = std::ranges::lower_bound(sides, to, {}, &GridSide::first) - sides.begin();
      while (is_walked[at]) ++at;
    }
    add_subpath(loop, true, data);
  }
  return data;
}

}  // namespace pinhole::svg
