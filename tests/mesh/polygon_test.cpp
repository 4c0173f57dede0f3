#include "mesh/polygon.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <map>
#include <numbers>
#include <numeric>

#include "pinhole/error.hpp"
#include "support/random.hpp"

namespace pinhole {
namespace {

using Points = std::vector<glm::vec2>;

MeshData cut(const Points& points) {
  MeshData mesh;
  for (const glm::vec2& point : points) mesh.positions.emplace_back(point, 0);
  std::vector<VertexIndex> polygon(points.size());
  std::iota(polygon.begin(), polygon.end(), 0);
  append_polygon(mesh, polygon);
  return mesh;
}

double twice_area(const glm::dvec2& a, const glm::dvec2& b, const glm::dvec2& c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/// Triangles that all wind as the outline does, and whose sides cancel to it, cover it just once.
void check_cover(const Points& points, bool allows_flat = false) {
  double outline = 0;
  for (std::size_t k = 2; k < points.size(); ++k) {
    outline += twice_area(points[0], points[k - 1], points[k]);
  }
  const MeshData mesh = cut(points);
  REQUIRE(mesh.triangles.size() == points.size() - 2);
  std::map<std::pair<VertexIndex, VertexIndex>, int> diagonals;
  std::size_t sides = 0;
  std::size_t faults = 0;
  for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
    const Triangle& at = mesh.triangles[t];
    const double area = twice_area(points[at[0]], points[at[1]], points[at[2]]) * outline;
    faults += area < 0 || (area == 0 && !allows_flat) ? 1 : 0;
    for (int k = 0; k < 3; ++k) {
      const VertexIndex from = at[k];
      const VertexIndex to = at[(k + 1) % 3];
      if (!mesh.diagonals.empty() && (mesh.diagonals[t] >> k & 1) != 0) {
        diagonals[std::minmax(from, to)] += from < to ? 1 : -1;
      } else {
        ++sides;
        faults += to == (from + 1) % points.size() ? 0 : 1;
      }
    }
  }
  CHECK(faults == 0);
  CHECK(sides == points.size());
  CHECK(std::ranges::all_of(diagonals, [](const auto& entry) { return entry.second == 0; }));
}

void check_from_every_start(Points points, bool allows_flat = false) {
  for (int winding = 0; winding < 2; ++winding, std::ranges::reverse(points)) {
    for (std::size_t k = 0; k < points.size();
         ++k, std::rotate(points.begin(), points.begin() + 1, points.end())) {
      check_cover(points, allows_flat);
    }
  }
}

Points star(test::Random& random, int corners) {
  Points points;
  for (int k = 0; k < corners; ++k) {
    const double angle = 2 * std::numbers::pi * k / corners;
    points.emplace_back(glm::dvec2(std::cos(angle), std::sin(angle)) * random.real(0.2, 1));
  }
  return points;
}

TEST_CASE("a convex polygon is a fan from its first vertex") {
  const MeshData mesh = cut({{0, 0}, {2, 0}, {3, 2}, {1, 3}, {-1, 2}});
  CHECK(mesh.triangles == Buffer<Triangle>{{0, 1, 2}, {0, 2, 3}, {0, 3, 4}});
  CHECK(mesh.diagonals == Buffer<std::uint8_t>{4, 5, 1});
}

TEST_CASE("concave polygons, straight corners and slits to holes are covered once") {
  check_from_every_start({{0, 0}, {2, 1}, {4, 0}, {2, 4}});
  check_from_every_start(
      {{0, 0}, {10, 0}, {10, 3}, {3, 3}, {3, 6}, {7, 6}, {7, 9}, {3, 9}, {3, 15}, {0, 15}});
  check_from_every_start({{0, 0}, {1, 0}, {2, 0}, {3, 0}, {3, 1}, {3, 2}, {1, 2}, {0, 2}, {0, 1}});
  check_from_every_start(
      {{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0}, {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}}, true);
}

TEST_CASE("random stars and staircases are covered once") {
  test::Random random(4);
  for (int round = 0; round < 200; ++round) {
    check_cover(star(random, random.integer(4, 40)));
    Points stairs{{20, 0}};
    for (int x = 20; x > 0; --x) {
      const int height = random.integer(1, 4);
      if (stairs.back() != glm::vec2(x, height)) stairs.emplace_back(x, height);
      stairs.emplace_back(x - 1, height);
    }
    stairs.emplace_back(0, 0);
    check_cover(stairs);
  }
}

TEST_CASE("a comb and a spiral of 100,000 sides are covered once") {
  Points comb{{50'000, -1}};
  for (int x = 50'000; x > 0; --x) comb.insert(comb.end(), {{x, 1000}, {x - 0.5, 0}});
  comb.emplace_back(0, -1);
  check_cover(comb);
  Points spiral(100'000);
  for (std::size_t k = 0; k < spiral.size() / 2; ++k) {
    const double angle = 0.01 * static_cast<double>(k);
    const glm::dvec2 along(std::cos(angle), std::sin(angle));
    spiral[k] = along * (angle + 4);
    spiral[spiral.size() - 1 - k] = along * (angle + 1);
  }
  check_cover(spiral);
}

TEST_CASE("repeated vertices are skipped, and any plane will do") {
  MeshData mesh{.positions = {{0, 0, 0}, {0, 2, 1}, {0, 4, 0}, {0, 2, 4}}};
  CHECK(append_polygon(mesh, std::array<VertexIndex, 3>{0, 1, 3}) == 1);
  CHECK(mesh.diagonals.empty());
  CHECK(append_polygon(mesh, std::array<VertexIndex, 6>{0, 1, 1, 2, 3, 0}) == 2);
  CHECK(mesh.diagonals.size() == 3);
  for (const Triangle& t : mesh.triangles) {
    const auto& p = mesh.positions;
    CHECK(glm::cross(p[t[1]] - p[t[0]], p[t[2]] - p[t[0]]).x > 0);
  }
  CHECK_THROWS_AS(append_polygon(mesh, std::array<VertexIndex, 4>{0, 1, 2, 4}), Error);
  CHECK_THROWS_AS(append_polygon(mesh, std::array<VertexIndex, 2>{0, 1}), Error);
}

TEST_CASE("an outline that crosses itself still ends") {
  test::Random random(5);
  Points scribble;
  for (int k = 0; k < 2000; ++k) scribble.push_back({random.real(0, 1), random.real(0, 1)});
  CHECK(cut(scribble).triangles.size() == 1998);
}

}  // namespace
}  // namespace pinhole
