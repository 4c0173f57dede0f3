#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <map>

#include "base/portable_math.hpp"
#include "mesh/clusters.hpp"
#include "mesh/normals.hpp"
#include "mesh/weld.hpp"
#include "pinhole/error.hpp"
#include "support/draw_lists.hpp"

namespace pinhole::test {
namespace {

/// An open prism about the y axis, with no vertex shared between its sides.
MeshData prism(int sides, float size) {
  MeshData mesh;
  for (int side = 0; side < sides; ++side) {
    const auto first = static_cast<VertexIndex>(mesh.positions.size());
    for (const int step : {side, (side + 1) % sides}) {
      const auto [sin, cos] = portable::sincos_degrees(360.0 * step / sides);
      mesh.positions.push_back(glm::vec3(sin, 0, cos) * size);
      mesh.positions.push_back(glm::vec3(sin, 3, cos) * size);
    }
    mesh.triangles.push_back({first, first + 2, first + 3});
    mesh.triangles.push_back({first, first + 3, first + 1});
  }
  return mesh;
}

/// The widest angle in degrees between a corner's normal and the way out from the y axis.
double worst_angle_from_radial(const Mesh& mesh) {
  const CornerNormals& normals = corner_normals(mesh, Shading::smooth);
  double least_cosine = 1;
  for (const auto& [first, count] : triangle_order(mesh).clusters) {
    for (std::size_t slot = first; slot < first + count; ++slot) {
      for (int k = 0; k < 3; ++k) {
        const auto& rows = normals.packets[slot / kPacketSize].corners[k];
        const std::size_t lane = slot % kPacketSize;
        const glm::dvec3 at =
            mesh.data().positions[mesh.data().triangles[triangle_order(mesh).slots[slot]][k]];
        least_cosine = std::min(
            least_cosine,
            glm::dot(glm::normalize(glm::dvec3(rows[0][lane], rows[1][lane], rows[2][lane])),
                     glm::normalize(glm::dvec3(at.x, 0, at.z))));
      }
    }
  }
  return portable::degrees(std::acos(least_cosine));
}

}  // namespace

TEST_CASE("welding finds the lowest vertex at each position") {
  Random random(1);
  MeshData data;
  for (int vertex = 0; vertex < 100'000; ++vertex) {
    const float zero = random.chance(0.5) ? 0.0F : -0.0F;
    data.positions.push_back(glm::vec3{random.integer(0, 150), random.integer(0, 150), zero});
  }
  const Mesh mesh(data);
  std::map<std::pair<float, float>, VertexIndex> lowest;
  Buffer<VertexIndex> expected;
  for (const glm::vec3& position : data.positions) {
    expected.push_back(lowest.try_emplace({position.x, position.y}, expected.size()).first->second);
  }
  CHECK(std::ranges::equal(welded_vertices(mesh), expected));
}

TEST_CASE("generated normals are smooth up to 30 degrees and sharp beyond, at any scale") {
  for (const float size : {1e-12F, 1.0F, 1e12F}) {
    CAPTURE(size);
    CHECK(worst_angle_from_radial(Mesh(prism(12, size))) < 0.5);
    CHECK(worst_angle_from_radial(Mesh(prism(700, size))) < 0.05);
    CHECK(worst_angle_from_radial(Mesh(prism(11, size))) ==
          doctest::Approx(180.0 / 11).epsilon(0.001));
  }
}

TEST_CASE("a mesh's own normals are turned to agree with its winding, and zero ones are made") {
  MeshData data = prism(5, 1);
  for (const glm::vec3& position : data.positions) {
    data.normals.emplace_back(-7 * position.x, 0, -7 * position.z);
  }
  CHECK(worst_angle_from_radial(Mesh(data)) < 0.05);
  data.normals[3] = glm::vec3(0);
  CHECK(worst_angle_from_radial(Mesh(data)) == doctest::Approx(36).epsilon(0.001));
}

TEST_CASE("clusters hold every triangle once") {
  Random random(2);
  const Mesh mesh(bumpy_ball(150, 170, random));
  std::vector<int> seen(mesh.data().triangles.size());
  for (const auto& [first, count] : triangle_clusters(mesh).ranges) {
    for (std::size_t slot = first; slot < first + count; ++slot) {
      ++seen[triangle_order(mesh).slots[slot]];
    }
  }
  CHECK(std::ranges::count(seen, 1) == std::ssize(seen));
}

TEST_CASE("a mesh knows its bounds and refuses bad arrays") {
  MeshData data = prism(4, 2);
  data.positions.emplace_back(0, -1, 0);
  CHECK(Mesh(data).bounds().min == glm::dvec3(-2, -1, -2));
  CHECK(Mesh(data).bounds().max == glm::dvec3(2, 6, 2));
  data.triangles[3][1] = 17;
  CHECK_THROWS_WITH_AS(Mesh{data}, "face index 17 is out of range: there are 17 vertices", Error);
  data.triangles[3][1] = 0;
  data.positions[9].y = std::nanf("");
  CHECK_THROWS_WITH_AS(Mesh{data}, "the position of vertex 9 is not a finite number", Error);
}

}  // namespace pinhole::test
