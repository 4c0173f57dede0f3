#include "shapes.hpp"

#include <cmath>
#include <glm/geometric.hpp>
#include <map>
#include <numbers>

namespace pinhole::bench {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;

void add_quad(MeshData& mesh, VertexIndex a, VertexIndex b, VertexIndex c, VertexIndex d) {
  mesh.triangles.push_back({a, b, c});
  mesh.triangles.push_back({a, c, d});
}

/// A sum of plane waves, from broad lumps to fine bumps.
class Lumps {
 public:
  explicit Lumps(Random& random) {
    for (const double frequency : {2, 3, 4, 5, 6, 8, 11, 15, 22, 31}) {
      const glm::dvec3 along{random.real(-1, 1), random.real(-1, 1), random.real(-1, 1)};
      waves_.push_back(
          {glm::normalize(along) * frequency, random.real(0, kTurn), 0.22 / frequency});
    }
  }

  double at(const glm::dvec3& point) const {
    double sum = 0;
    for (const Wave& wave : waves_) {
      sum += wave.height * std::sin(glm::dot(wave.along, point) + wave.phase);
    }
    return sum;
  }

 private:
  struct Wave {
    glm::dvec3 along;
    double phase;
    double height;
  };
  std::vector<Wave> waves_;
};

}  // namespace

MeshData lumpy_ball(std::size_t triangles, Random& random) {
  const int side = static_cast<int>(std::lround(std::sqrt(static_cast<double>(triangles) / 12)));
  const Lumps lumps(random);
  MeshData mesh;
  std::map<std::array<int, 3>, VertexIndex> on_seams;
  const auto vertex_at = [&](const glm::ivec3& step, bool on_seam) {
    const auto next = static_cast<VertexIndex>(mesh.positions.size());
    const VertexIndex index =
        on_seam ? on_seams.try_emplace({step.x, step.y, step.z}, next).first->second : next;
    if (index == next) {
      const glm::dvec3 angle = (glm::dvec3(step) / static_cast<double>(side) - 0.5) * (kTurn / 4);
      const glm::dvec3 unit =
          glm::normalize(glm::dvec3(std::tan(angle.x), std::tan(angle.y), std::tan(angle.z)));
      mesh.positions.emplace_back(unit * (0.9 + lumps.at(unit)));
    }
    return index;
  };

  for (int face = 0; face < 6; ++face) {
    std::vector<VertexIndex> grid;
    for (int v = 0; v <= side; ++v) {
      for (int u = 0; u <= side; ++u) {
        glm::ivec3 step(0);
        step[face % 3] = face < 3 ? side : 0;
        step[(face + 1) % 3] = face < 3 ? u : v;
        step[(face + 2) % 3] = face < 3 ? v : u;
        grid.push_back(vertex_at(step, u % side == 0 || v % side == 0));
      }
    }
    for (int at = 0; at < side * (side + 1); ++at) {
      if (at % (side + 1) != side) {
        add_quad(mesh, grid[at], grid[at + 1], grid[at + side + 2], grid[at + side + 1]);
      }
    }
  }
  add_normals(mesh);
  return mesh;
}

MeshData knot(std::size_t triangles, Random& random) {
  const auto around = static_cast<VertexIndex>(std::sqrt(static_cast<double>(triangles) / 16));
  const auto along = static_cast<VertexIndex>(triangles / 2 / around);
  const Lumps lumps(random);
  const auto center = [](double t) {
    const double radius = 0.62 + 0.27 * std::cos(3 * t);
    return glm::dvec3(radius * std::cos(2 * t), radius * std::sin(2 * t), 0.36 * std::sin(3 * t));
  };

  MeshData mesh;
  for (VertexIndex ring = 0; ring < along; ++ring) {
    const double t = kTurn * ring / along;
    const glm::dvec3 tangent = glm::normalize(center(t + 1e-4) - center(t - 1e-4));
    const glm::dvec3 sideways = glm::normalize(glm::cross(tangent, glm::dvec3(0, 0, 1)));
    const VertexIndex next_ring = (ring + 1) % along;
    for (VertexIndex k = 0; k < around; ++k) {
      const double angle = kTurn * k / around;
      const glm::dvec3 out =
          sideways * std::cos(angle) + glm::cross(tangent, sideways) * std::sin(angle);
      mesh.positions.emplace_back(center(t) +
                                  out * (0.21 + 0.3 * lumps.at(2.0 * center(t) + 0.5 * out)));
      const VertexIndex next = (k + 1) % around;
      add_quad(mesh, ring * around + k, ring * around + next, next_ring * around + next,
               next_ring * around + k);
    }
  }
  add_normals(mesh);
  return mesh;
}

void add_box(MeshData& mesh, glm::vec3 center, glm::vec3 half_extent, bool faces_inward) {
  for (int face = 0; face < 6; ++face) {
    const int u = (face + 1) % 3;
    const int v = (face + 2) % 3;
    glm::vec3 outward(0);
    outward[face % 3] = face < 3 ? 1 : -1;
    const auto first = static_cast<VertexIndex>(mesh.positions.size());
    for (const glm::vec2 corner : {glm::vec2(-1, -1), {1, -1}, {1, 1}, {-1, 1}}) {
      glm::vec3 offset = outward;
      offset[u] = corner.x;
      offset[v] = corner.y;
      const glm::vec3 position = center + offset * half_extent;
      mesh.positions.push_back(position);
      mesh.normals.push_back(faces_inward ? -outward : outward);
      mesh.uvs[0].emplace_back(position[u] / 2, position[v] / 2);
    }
    const bool reversed = (face >= 3) != faces_inward;
    add_quad(mesh, first, first + (reversed ? 3 : 1), first + 2, first + (reversed ? 1 : 3));
  }
}

void add_normals(MeshData& mesh) {
  mesh.normals.assign(mesh.positions.size(), glm::vec3(0));
  for (const auto& [a, b, c] : mesh.triangles) {
    const glm::vec3 normal =
        glm::cross(mesh.positions[b] - mesh.positions[a], mesh.positions[c] - mesh.positions[a]);
    for (const VertexIndex vertex : {a, b, c}) mesh.normals[vertex] += normal;
  }
  for (glm::vec3& normal : mesh.normals) {
    normal = glm::dot(normal, normal) > 0 ? glm::normalize(normal) : glm::vec3(0, 0, 1);
  }
}

}  // namespace pinhole::bench
