#include "svg/seams.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "base/parallel.hpp"

namespace pinhole::svg {
namespace {

// In pixels.
constexpr double kTuck = 1;
constexpr double kOnTheLine = 1.0 / 256;

/// The strip of `other` that lies along a side of a polygon; empty unless it borders that side.
Polygon strip_along(glm::dvec2 from, glm::dvec2 to, const Polygon& other) {
  const double length = glm::distance(from, to);
  const glm::dvec2 along = (to - from) / length;
  const glm::dvec2 outward(along.y, -along.x);
  double first = length;
  double last = 0;
  for (const glm::dvec2 corner : other) {
    const double out = glm::dot(outward, corner - from);
    if (out < -kOnTheLine) return {};
    if (out > kOnTheLine) continue;
    first = std::min(first, glm::dot(along, corner - from));
    last = std::max(last, glm::dot(along, corner - from));
  }
  if (std::min(last, length) - std::max(first, 0.0) < 8 * kOnTheLine) return {};
  Polygon strip = split(other, {from, -outward, kTuck}).first;
  strip = split(strip, {from, along, kTuck}).first;
  return split(strip, {to, -along, kTuck}).first;
}

/// Round a point where several polygons meet, the first fill there gets the tips of all the others.
void tuck_at_corners(std::span<const Fill> fills, std::span<std::vector<Polygon>> added) {
  using Place = std::pair<long, long>;
  std::vector<std::tuple<Place, std::size_t, const Polygon*, std::size_t>> corners;
  for (std::size_t fill = 0; fill < fills.size(); ++fill) {
    if (fills[fill].color.a != 255) continue;
    for (const Polygon& polygon : fills[fill].polygons) {
      for (std::size_t k = 0; k < polygon.size(); ++k) {
        const glm::dvec2 at = polygon[k] / kOnTheLine;
        corners.emplace_back(Place(std::lround(at.x), std::lround(at.y)), fill, &polygon, k);
      }
    }
  }
  std::ranges::sort(corners);
  std::size_t first = 0;
  for (std::size_t at = 0; at < corners.size(); ++at) {
    const auto& [place, fill, polygon, k] = corners[at];
    if (place != std::get<0>(corners[first])) first = at;
    const std::size_t first_fill = std::get<1>(corners[first]);
    if (fill == first_fill) continue;
    const glm::dvec2 tip = (*polygon)[k];
    const auto toward = [&](glm::dvec2 other) {
      return glm::mix(tip, other, 2 * kTuck / std::max(glm::distance(tip, other), 2 * kTuck));
    };
    const std::size_t count = polygon->size();
    added[first_fill].push_back(
        {tip, toward((*polygon)[(k + 1) % count]), toward((*polygon)[(k + count - 1) % count])});
  }
}

}  // namespace

void tuck_under_neighbours(std::span<Fill> fills) {
  if (fills.size() < 2) return;
  // A polygon's depth here is its fill's place in the order.
  std::vector<const Polygon*> polygons;
  std::vector<ScreenBox> boxes;
  for (std::size_t fill = 0; fill < fills.size(); ++fill) {
    if (fills[fill].color.a != 255) continue;
    for (const Polygon& polygon : fills[fill].polygons) {
      polygons.push_back(&polygon);
      boxes.push_back(box_around(polygon));
      boxes.back().min.z = boxes.back().max.z = static_cast<double>(fill);
    }
  }
  const BoxTree tree(boxes);

  std::vector<std::vector<Polygon>> strips(fills.size());
  const auto tuck_side = [&](std::size_t fill, glm::dvec2 from, glm::dvec2 to) {
    const std::array<glm::dvec3, 2> side{{{from, fill}, {to, fill}}};
    const ScreenBox box = ScreenBox::around(side, kOnTheLine);
    const auto may_border = [&](const ScreenBox& other) {
      return other.max.z > box.max.z && other.meets(box) &&
             other.meets_line(side[0], side[1], kOnTheLine);
    };
    tree.search(may_border, [&](std::uint32_t index) {
      if (!may_border(boxes[index])) return true;
      Polygon strip = strip_along(from, to, *polygons[index]);
      if (has_area(strip)) strips[fill].push_back(std::move(strip));
      return true;
    });
  };
  parallel_ranges(fills.size(), 256, [&](std::size_t begin, std::size_t end) {
    for (std::size_t fill = begin; fill < end; ++fill) {
      if (fills[fill].color.a != 255) continue;
      for (const Polygon& polygon : fills[fill].polygons) {
        for (std::size_t k = 0; k < polygon.size(); ++k) {
          const glm::dvec2 to = polygon[(k + 1) % polygon.size()];
          if (polygon[k] != to) tuck_side(fill, polygon[k], to);
        }
      }
    }
  });
  tuck_at_corners(fills, strips);
  for (std::size_t fill = 0; fill < fills.size(); ++fill) {
    for (Polygon& strip : strips[fill]) fills[fill].polygons.push_back(std::move(strip));
  }
}

}  // namespace pinhole::svg
