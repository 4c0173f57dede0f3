#include "support/true_stroke.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <numbers>
#include <numeric>

namespace pinhole::test {
namespace {

glm::dvec2 left_of(glm::dvec2 direction) {
  return {direction.y, -direction.x};
}

}  // namespace

TrueStroke::TrueStroke(const std::vector<Path>& paths, const Stroke& stroke) : stroke_(stroke) {
  if (stroke.dash.size() % 2 == 1) {
    stroke_.dash.insert(stroke_.dash.end(), stroke.dash.begin(), stroke.dash.end());
  }
  for (const Path& path : paths) add_path(path);
}

void TrueStroke::add_path(const Path& path) {
  std::vector<Leg> legs;
  std::vector<double> starts{0};
  for (std::size_t k = 0; k + (path.is_closed ? 0 : 1) < path.points.size(); ++k) {
    const glm::dvec2 from = path.points[k];
    const glm::dvec2 to = path.points[(k + 1) % path.points.size()];
    if (from == to) continue;
    legs.push_back({from, to, glm::normalize(to - from)});
    starts.push_back(starts.back() + glm::distance(from, to));
  }
  if (legs.empty()) return;
  if (stroke_.dash.empty()) return add_dash(legs, path.is_closed);

  const double period = std::accumulate(stroke_.dash.begin(), stroke_.dash.end(), 0.0);
  double position = std::floor(stroke_.dash_offset / period) * period - stroke_.dash_offset;
  std::vector<std::vector<Leg>> dashes;
  bool covers_start = false;
  bool covers_end = false;
  for (std::size_t entry = 0; position < starts.back(); ++entry) {
    const double begin = position;
    position += stroke_.dash[entry % stroke_.dash.size()];
    if (entry % 2 == 1 || position < 0) continue;
    covers_start |= begin <= 0;
    covers_end |= position > starts.back();
    auto& dash = dashes.emplace_back();
    for (std::size_t k = 0; k < legs.size(); ++k) {
      if (begin >= starts[k + 1] || position < starts[k]) continue;
      const auto at = [&](double distance) {
        return legs[k].from +
               legs[k].direction * (std::clamp(distance, starts[k], starts[k + 1]) - starts[k]);
      };
      dash.push_back({at(begin), at(position), legs[k].direction});
    }
  }
  if (path.is_closed && covers_start && covers_end) {
    if (dashes.size() == 1) return add_dash(legs, true);
    dashes.back().insert(dashes.back().end(), dashes.front().begin(), dashes.front().end());
    dashes.erase(dashes.begin());
  }
  for (const auto& dash : dashes) add_dash(dash, false);
}

void TrueStroke::add_dash(const std::vector<Leg>& legs, bool is_closed) {
  for (std::size_t k = 0; k < legs.size(); ++k) {
    const Leg& leg = legs[k];
    const glm::dvec2 left = left_of(leg.direction);
    shapes_.push_back({{{leg.from, -leg.direction},
                        {leg.to, leg.direction},
                        {leg.from + left * (stroke_.width / 2), left},
                        {leg.from - left * (stroke_.width / 2), -left}}});
    if (is_closed || k + 1 < legs.size()) add_join(leg, legs[(k + 1) % legs.size()]);
  }
  if (is_closed) return;
  add_cap(legs.front().from, -legs.front().direction);
  add_cap(legs.back().to, legs.back().direction);
}

void TrueStroke::add_cap(glm::dvec2 end, glm::dvec2 outward) {
  const double radius = stroke_.width / 2;
  const glm::dvec2 left = left_of(outward);
  if (stroke_.cap == Cap::round) shapes_.push_back({{{end, -outward}}, end, radius});
  if (stroke_.cap != Cap::square) return;
  shapes_.push_back({{{end, -outward},
                      {end + outward * radius, outward},
                      {end + left * radius, left},
                      {end - left * radius, -left}}});
}

void TrueStroke::add_join(const Leg& in, const Leg& out) {
  if (glm::distance(in.direction, out.direction) < 1e-9) return;
  const double radius = stroke_.width / 2;
  const glm::dvec2 corner = in.to;
  const glm::dvec2 outward = glm::normalize(in.direction - out.direction);
  const double half_turn =
      std::acos(std::clamp(glm::dot(in.direction, out.direction), -1., 1.)) / 2;
  Shape shape{{{corner, -in.direction}, {corner, out.direction}, {corner, -outward}}};
  if (stroke_.join == Join::round) {
    shape.centre = corner;
    shape.radius = radius;
  } else if (stroke_.join == Join::miter && 1 / std::cos(half_turn) <= stroke_.miter_limit) {
    for (const glm::dvec2 direction : {in.direction, out.direction}) {
      const glm::dvec2 side =
          left_of(direction) * std::copysign(1., glm::dot(left_of(direction), outward));
      shape.sides.push_back({corner + side * radius, side});
    }
  } else {
    shape.sides.push_back({corner + outward * (radius * std::cos(half_turn)), outward});
    shape.centre = corner;
    shape.radius = radius;
  }
  shapes_.push_back(shape);
}

double TrueStroke::Shape::signed_distance(glm::dvec2 point) const {
  double distance = radius < 1e30 ? glm::distance(point, centre) - radius : -radius;
  for (const HalfPlane& side : sides) {
    distance = std::max(distance, glm::dot(point - side.through, side.outward));
  }
  return distance;
}

double TrueStroke::signed_distance(glm::dvec2 point) const {
  double distance = 1e30;
  for (const Shape& shape : shapes_) distance = std::min(distance, shape.signed_distance(point));
  return distance;
}

double TrueStroke::coverage(int x, int y) const {
  constexpr double kHalfDiagonal = 0.7072;
  std::vector<const Shape*> near;
  for (const Shape& shape : shapes_) {
    const double distance = shape.signed_distance({x + 0.5, y + 0.5});
    if (distance < -kHalfDiagonal) return 1;
    if (distance < kHalfDiagonal) near.push_back(&shape);
  }
  if (near.empty()) return 0;
  // A Fibonacci lattice.
  constexpr int kSamples = 2584;
  constexpr int kStep = 1597;
  int inside = 0;
  for (int k = 0; k < kSamples; ++k) {
    const glm::dvec2 point(x + (k + 0.5) / kSamples, y + (k * kStep % kSamples + 0.5) / kSamples);
    const auto covers = [&](const Shape* shape) { return shape->signed_distance(point) < 0; };
    inside += std::ranges::any_of(near, covers) ? 1 : 0;
  }
  return static_cast<double>(inside) / kSamples;
}

std::vector<Path> random_paths(Random& random, Size size) {
  std::vector<Path> paths(random.integer(1, 3));
  for (Path& path : paths) {
    path.is_closed = random.chance(0.25);
    glm::dvec2 point{random.real(0, size.width), random.real(0, size.height)};
    double angle = 0;
    for (int count = random.integer(2, 6); count > 0; --count) {
      path.points.emplace_back(glm::vec2(point));
      const double kind = random.real(0, 1);
      const double nudge = random.real(-0.03, 0.03);
      if (kind < 0.3) {
        angle += std::numbers::pi + nudge;
      } else if (kind < 0.5) {
        angle = random.integer(0, 7) * std::numbers::pi / 4 + nudge;
      } else {
        angle = random.real(0, 2 * std::numbers::pi);
      }
      const double length = random.real(0.5, random.chance(0.2) ? 2 : 0.6 * size.width);
      point += glm::dvec2(std::cos(angle), std::sin(angle)) * length;
    }
  }
  return paths;
}

Stroke random_stroke(Random& random) {
  Stroke stroke;
  stroke.width = 0.1 * std::pow(120, random.real(0, 1));
  stroke.cap = static_cast<Cap>(random.integer(0, 2));
  stroke.join = static_cast<Join>(random.integer(0, 2));
  stroke.miter_limit = random.real(1, 12);
  if (random.chance(0.4)) {
    for (int count = random.integer(1, 4); count > 0; --count) {
      stroke.dash.push_back(random.real(0.3, 9));
    }
    if (stroke.dash.size() > 1 && random.chance(0.3)) stroke.dash.front() = 0;
    stroke.dash_offset = random.real(-30, 30);
  }
  return stroke;
}

MeshData mesh_of(const std::vector<Path>& paths) {
  MeshData mesh;
  for (const Path& path : paths) {
    std::vector<VertexIndex> line;
    for (const glm::dvec2 point : path.points) {
      line.push_back(static_cast<VertexIndex>(mesh.positions.size()));
      mesh.positions.emplace_back(point, 0);
    }
    if (path.is_closed) line.push_back(line.front());
    mesh.lines.add(line);
  }
  return mesh;
}

}  // namespace pinhole::test
