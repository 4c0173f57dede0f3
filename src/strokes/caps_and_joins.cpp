#include "strokes/caps_and_joins.hpp"

#include <glm/geometric.hpp>

#include "strokes/segment.hpp"

namespace pinhole {
namespace {

constexpr std::size_t kMostChords = 2048;
using Rim = std::array<glm::dvec2, kMostChords + 2>;

/// Unit vectors along an arc from one direction to another by way of a third, at most half a turn.
/// Halving the angles needs only square roots, which are the same on every machine. Returns the
/// number of chords.
std::size_t divide_arc(double radius, const std::array<glm::dvec2, 3>& directions, Rim& rim) {
  std::copy(directions.begin(), directions.end(), rim.begin());
  std::size_t chords = 2;
  for (; chords < kMostChords; chords *= 2) {
    const double half_angle_cosine = glm::length(rim[0] + rim[1]) / 2;
    if (radius * (1 - half_angle_cosine) <= kArcTolerance) break;
    const double to_unit = 0.5 / half_angle_cosine;
    for (std::size_t k = chords; k > 0; --k) {
      rim[2 * k] = rim[k];
      rim[2 * k - 1] = (rim[k - 1] + rim[k]) * to_unit;
    }
  }
  return chords;
}

/// The part of a disc within such an arc.
void add_wedge(glm::dvec2 centre, double radius, const std::array<glm::dvec2, 3>& directions,
               const Ink& ink, MarkWriter& marks) {
  Rim rim;
  const std::size_t chords = divide_arc(radius, directions, rim);
  for (std::size_t k = 0; k <= chords; ++k) rim[k] = centre + rim[k] * radius;
  const bool is_half_disc = directions[0] == -directions[2];
  rim[chords + 1] = centre;
  marks.add_polygon(std::span(rim).first(chords + (is_half_disc ? 1 : 2)), ink);
}

}  // namespace

std::vector<glm::dvec2> circle_corners(double radius) {
  Rim rim;
  const std::size_t chords = divide_arc(radius, {{{1, 0}, {0, 1}, {-1, 0}}}, rim);
  std::vector<glm::dvec2> corners(2 * chords);
  for (std::size_t k = 0; k < chords; ++k) {
    corners[k] = rim[k] * radius;
    corners[chords + k] = -corners[k];
  }
  return corners;
}

void add_cap(const Stroke& stroke, const LooseEnd& end, MarkWriter& marks) {
  const double radius = stroke.width / 2;
  const glm::dvec2 normal = perpendicular(end.outward);
  const glm::dvec2 base = end.ink.origin - end.outward * kSeamOverlap;
  if (stroke.cap == Cap::round) {
    add_wedge(base, radius, {normal, end.outward, -normal}, end.ink, marks);
  } else if (stroke.cap == Cap::square) {
    const glm::dvec2 side = normal * radius;
    const glm::dvec2 top = end.ink.origin + end.outward * radius;
    marks.add_quad({base + side, top + side, top - side, base - side}, end.ink);
  }
}

void add_join(const Stroke& stroke, const LooseEnd& end, glm::dvec2 other_outward,
              MarkWriter& marks) {
  const double radius = stroke.width / 2;
  const glm::dvec2 bisector = end.outward + other_outward;
  const double spread = glm::length(bisector);
  // The two rectangles' own overlap covers so slight a turn.
  if (radius * spread < kSeamOverlap) return;

  const double turn = glm::dot(perpendicular(end.outward), other_outward) < 0 ? -1 : 1;
  const glm::dvec2 first = perpendicular(end.outward) * turn;
  const glm::dvec2 second = perpendicular(other_outward) * -turn;
  const glm::dvec2 centre = end.ink.origin;
  if (stroke.join == Join::round) {
    return add_wedge(centre, radius, {first, bisector / spread, second}, end.ink, marks);
  }
  // A miter reaches 1 / cos(turn / 2) half widths from the vertex.
  const double cosine = glm::length(first + second) / 2;
  const bool is_mitered = stroke.join == Join::miter && cosine * stroke.miter_limit >= 1;
  const glm::dvec2 tip = is_mitered ? bisector / (spread * cosine) : second;
  marks.add_quad({centre, centre + first * radius, centre + tip * radius, centre + second * radius},
                 end.ink);
}

}  // namespace pinhole
