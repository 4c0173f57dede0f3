#include "io/models/dxf/shapes.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/geometric.hpp>
#include <vector>

#include "base/fail.hpp"
#include "base/portable_math.hpp"

namespace pinhole {
namespace {

using Path = std::vector<glm::dvec3>;

constexpr double kDegreesPerStep = 3;
constexpr int kStepsPerSplineSpan = 16;
constexpr int kHighestSplineDegree = 11;

// A polyline's flags.
constexpr int kClosed = 1;
constexpr int kInSpace = 8;
constexpr int kGrid = 16;
constexpr int kClosedAcross = 32;
// A vertex's.
constexpr int kSplineFrame = 16;

/// Through centre + u cos a + v sin a, for a from `start` over `sweep` degrees.
Path arc(const glm::dvec3& centre, const glm::dvec3& u, const glm::dvec3& v, double start,
         double sweep) {
  const int steps = std::max(1, static_cast<int>(std::ceil(std::abs(sweep) / kDegreesPerStep)));
  Path path;
  for (int k = 0; k <= steps; ++k) {
    const auto [sin, cos] = portable::sincos_degrees(start + sweep * k / steps);
    path.push_back(centre + u * cos + v * sin);
  }
  return path;
}

/// Counter-clockwise, and a whole turn where the two are the same.
double sweep_between(double start, double end) {
  const double sweep = std::fmod(end - start, 360);
  return sweep > 1e-4 ? sweep : sweep + 360;
}

/// A corner's bulge is the tangent of a quarter of the arc that leads on from it.
Path bulged(const Path& corners, const std::vector<double>& bulges, bool is_closed) {
  Path path;
  for (std::size_t k = 0; k < corners.size(); ++k) {
    path.push_back(corners[k]);
    const double bulge = bulges[k];
    if (std::abs(bulge) < 1e-6 || (k + 1 == corners.size() && !is_closed)) continue;
    const auto left_of = [](const glm::dvec3& v) { return glm::dvec3(-v.y, v.x, 0); };
    const glm::dvec3 chord = corners[(k + 1) % corners.size()] - corners[k];
    const glm::dvec3 radius = -chord / 2.0 - left_of(chord) * (1 - bulge * bulge) / (4 * bulge);
    const Path curve = arc(corners[k] - radius, radius, left_of(radius), 0,
                           4 * portable::degrees(portable::atan2(bulge, 1)));
    path.insert(path.end(), curve.begin() + 1, curve.end() - 1);
  }
  if (is_closed && !path.empty()) path.push_back(path.front());
  return path;
}

/// A Catmull-Rom curve, which is close to the one that a CAD program would fit.
Path through(const Path& points) {
  Path path(points.begin(), points.begin() + (points.empty() ? 0 : 1));
  for (std::size_t k = 1; k < points.size(); ++k) {
    const glm::dvec3 chord = points[k] - points[k - 1];
    const glm::dvec3 leaving = k > 1 ? (points[k] - points[k - 2]) / 2.0 : chord;
    const glm::dvec3 arriving =
        k + 1 < points.size() ? (points[k + 1] - points[k - 1]) / 2.0 : chord;
    for (int step = 1; step <= kStepsPerSplineSpan; ++step) {
      const double t = static_cast<double>(step) / kStepsPerSplineSpan;
      path.push_back(points[k - 1] + chord * (t * t * (3 - 2 * t)) +
                     (leaving * (1 - t) - arriving * t) * (t * (1 - t)));
    }
  }
  return path;
}

/// By de Boor's algorithm, unless it has only the points that it passes through.
Path spline(const DxfRecord& entity) {
  const Path controls = entity.points(10);
  if (controls.empty()) return through(entity.points(11));
  const int degree = entity.integer(71, 3);
  const std::vector<double> knots = entity.numbers(40);
  std::vector<double> weights = entity.numbers(41);
  weights.resize(controls.size(), 1);
  if (degree < 1 || degree > kHighestSplineDegree || knots.size() != controls.size() + degree + 1 ||
      !std::ranges::is_sorted(knots)) {
    fail("its degree, knots and control points do not agree");
  }
  Path path;
  for (std::size_t span = degree; span < controls.size(); ++span) {
    if (knots[span] == knots[span + 1]) continue;
    const std::size_t first = span - degree;
    for (int step = path.empty() ? 0 : 1; step <= kStepsPerSplineSpan; ++step) {
      const double t = knots[span] + (knots[span + 1] - knots[span]) * step / kStepsPerSplineSpan;
      std::array<glm::dvec4, kHighestSplineDegree + 1> points{};
      for (int k = 0; k <= degree; ++k) {
        points[k] = glm::dvec4(controls[first + k], 1) * weights[first + k];
      }
      for (int round = 1; round <= degree; ++round) {
        for (int k = degree; k >= round; --k) {
          const double low = knots[first + k];
          const double share = (t - low) / (knots[span + 1 + k - round] - low);
          points[k] = points[k - 1] * (1 - share) + points[k] * share;
        }
      }
      path.emplace_back(points[degree] / points[degree].w);
    }
  }
  return path;
}

Path in_world(Path path, const DxfRecord& entity) {
  const glm::dmat4 matrix = world_from_plane(entity);
  for (glm::dvec3& point : path) point = matrix * glm::dvec4(point, 1);
  return path;
}

/// An entity with a thickness is a wall of that height.
void draw_path(const Path& path, const DxfRecord& entity, DxfShapes& shapes) {
  if (entity.number(39) == 0) return shapes.add_line(path);
  const glm::dvec3 rise = world_from_plane(entity)[2] * entity.number(39);
  for (std::size_t k = 1; k < path.size(); ++k) {
    shapes.add_face(std::array{path[k - 1], path[k], path[k] + rise, path[k - 1] + rise});
  }
}

void draw_lwpolyline(const DxfRecord& entity, DxfShapes& shapes) {
  Path corners = entity.points(10);
  const double elevation = entity.number(38);
  for (glm::dvec3& corner : corners) corner.z = elevation;
  std::vector<double> bulges;
  for (const DxfGroup& group : entity.groups) {
    if (group.code == 10) bulges.push_back(0);
    if (group.code == 42 && !bulges.empty()) bulges.back() = group.number();
  }
  const bool is_closed = (entity.integer(70) & kClosed) != 0;
  draw_path(in_world(bulged(corners, bulges, is_closed), entity), entity, shapes);
}

void draw_grid(const DxfRecord& entity, const Path& corners, DxfShapes& shapes) {
  // A smoothed grid has counts of its own.
  const bool is_smoothed = entity.integer(75) != 0 && entity.integer(73) > 0;
  const std::int64_t rows = entity.integer(is_smoothed ? 73 : 71);
  const std::int64_t columns = entity.integer(is_smoothed ? 74 : 72);
  if (rows < 1 || rows * columns != std::ssize(corners)) {
    fail("it has {} vertices instead of {} × {}", corners.size(), rows, columns);
  }
  const auto at = [&](auto row, auto column) {
    return corners[row % rows * columns + column % columns];
  };
  const int flags = entity.integer(70);
  for (std::int64_t r = 1; r < rows + ((flags & kClosed) != 0 ? 1 : 0); ++r) {
    for (std::int64_t c = 1; c < columns + ((flags & kClosedAcross) != 0 ? 1 : 0); ++c) {
      shapes.add_face(std::array{at(r - 1, c - 1), at(r, c - 1), at(r, c), at(r - 1, c)});
    }
  }
}

void draw_polyline(const DxfRecord& entity, std::span<const DxfRecord> vertices,
                   DxfShapes& shapes) {
  const int flags = entity.integer(70);
  Path corners;
  std::vector<double> bulges;
  for (const DxfRecord& vertex : vertices) {
    if ((vertex.integer(70) & kSplineFrame) != 0) continue;
    corners.push_back(vertex.point(10));
    bulges.push_back(vertex.number(42));
  }
  if ((flags & kGrid) != 0) return draw_grid(entity, corners, shapes);
  Path path = bulged(corners, bulges, (flags & kClosed) != 0);
  if ((flags & kInSpace) != 0) return shapes.add_line(path);
  if (const double elevation = entity.number(30); elevation != 0) {
    for (glm::dvec3& point : path) point.z = elevation;
  }
  draw_path(in_world(path, entity), entity, shapes);
}

/// Its list of faces, after group 93, gives each face's size and then its indices.
void draw_mesh(const DxfRecord& entity, DxfShapes& shapes) {
  const Path corners = entity.points(10);
  auto group = std::ranges::find(entity.groups, 93, &DxfGroup::code);
  if (group == entity.groups.end()) return;
  Path face;
  double size = 0;
  for (++group; group != entity.groups.end() && group->code == 90; ++group) {
    const double value = group->number();
    if (size == 0) {
      size = value;
      continue;
    }
    if (value < 0 || value >= static_cast<double>(corners.size())) {
      fail("vertex {} is out of range: there are {}", value, corners.size());
    }
    face.push_back(corners[static_cast<std::size_t>(value)]);
    if (static_cast<double>(face.size()) < size) continue;
    shapes.add_face(face);
    face.clear();
    size = 0;
  }
}

void draw_curve(const DxfRecord& entity, DxfShapes& shapes) {
  if (entity.type == "SPLINE") return shapes.add_line(spline(entity));
  if (entity.type == "ELLIPSE") {
    const glm::dvec3 major = entity.point(11);
    const glm::dvec3 minor = glm::cross(glm::dvec3(world_from_plane(entity)[2]), major);
    const double start = portable::degrees(entity.number(41));
    return shapes.add_line(arc(entity.point(10), major, minor * entity.number(40, 1), start,
                               sweep_between(start, portable::degrees(entity.number(42)))));
  }
  const double radius = entity.number(40);
  const Path path = arc(entity.point(10), {radius, 0, 0}, {0, radius, 0}, entity.number(50),
                        sweep_between(entity.number(50), entity.number(51)));
  draw_path(in_world(path, entity), entity, shapes);
}

void append(Buffer<glm::dvec3>& positions, Polylines& list, std::span<const glm::dvec3> points) {
  for (const glm::dvec3& point : points) {
    list.indices.push_back(static_cast<VertexIndex>(positions.size()));
    positions.push_back(point);
  }
  list.ends.push_back(static_cast<std::uint32_t>(list.indices.size()));
}

}  // namespace

void DxfShapes::add_face(std::span<const glm::dvec3> corners) {
  Path distinct(corners.begin(), corners.end());
  distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
  if (distinct.size() > 1 && distinct.front() == distinct.back()) distinct.pop_back();
  if (distinct.size() < 3) return add_line(distinct);
  append(positions, faces, distinct);
}

void DxfShapes::add_line(std::span<const glm::dvec3> path) {
  if (path.size() < 2) return;
  const bool is_closed = path.size() > 3 && path.front() == path.back();
  const auto first = static_cast<VertexIndex>(positions.size());
  append(positions, lines, path);
  if (!is_closed) return;
  positions.pop_back();
  lines.indices.back() = first;
}

// The format's "arbitrary axis algorithm".
glm::dmat4 world_from_plane(const DxfRecord& entity) {
  const glm::dvec3 stated = entity.point(210, {0, 0, 1});
  if (glm::length(stated) == 0) return glm::dmat4(1);
  const glm::dvec3 z = glm::normalize(stated);
  const bool is_upright = std::abs(z.x) < 1.0 / 64 && std::abs(z.y) < 1.0 / 64;
  const glm::dvec3 x =
      glm::normalize(glm::cross(is_upright ? glm::dvec3(0, 1, 0) : glm::dvec3(0, 0, 1), z));
  return glm::dmat4(glm::dmat3(x, glm::cross(z, x), z));
}

bool is_dxf_curve(const DxfRecord& entity) {
  const std::string& type = entity.type;
  return type == "CIRCLE" || type == "ARC" || type == "ELLIPSE" || type == "SPLINE";
}

bool draw_dxf_entity(const DxfRecord& entity, std::span<const DxfRecord> vertices,
                     DxfShapes& shapes) {
  const std::string& type = entity.type;
  const auto corner = [&](int k) {
    return entity.point(entity.text(10 + k).empty() && k > 1 ? 9 + k : 10 + k);
  };
  if (type == "3DFACE") {
    shapes.add_face(std::array{corner(0), corner(1), corner(2), corner(3)});
  } else if (type == "SOLID" || type == "TRACE") {
    shapes.add_face(in_world({corner(0), corner(1), corner(3), corner(2)}, entity));
  } else if (type == "LINE" || type == "3DLINE") {
    draw_path({corner(0), corner(1)}, entity, shapes);
  } else if (type == "POINT") {
    shapes.points.push_back(static_cast<VertexIndex>(shapes.positions.size()));
    shapes.positions.push_back(corner(0));
  } else if (type == "LWPOLYLINE") {
    draw_lwpolyline(entity, shapes);
  } else if (type == "POLYLINE") {
    draw_polyline(entity, vertices, shapes);
  } else if (type == "MESH") {
    draw_mesh(entity, shapes);
  } else if (is_dxf_curve(entity)) {
    draw_curve(entity, shapes);
  } else {
    return false;
  }
  return true;
}

}  // namespace pinhole
