#include "mesh/polygon.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "base/fail.hpp"
#include "mesh/ear_cutter.hpp"

namespace pinhole {
namespace {

/// A polygon's corners in space, measured from the first.
struct Outline {
  std::span<const glm::vec3> positions;
  std::span<const VertexIndex> indices;

  std::size_t size() const { return indices.size(); }
  glm::dvec3 operator[](std::size_t corner) const {
    return glm::dvec3(positions[indices[corner]]) - glm::dvec3(positions[indices[0]]);
  }
};

/// Twice the area, along the side from which the outline runs counter-clockwise.
glm::dvec3 area_normal(const Outline& outline) {
  glm::dvec3 sum{0};
  for (std::size_t k = 2; k < outline.size(); ++k) sum += glm::cross(outline[k - 1], outline[k]);
  return sum;
}

/// Whether the outline is convex, repeats no corner, and gives a fan with no flat triangle.
bool suits_fan(const Outline& outline, const glm::dvec3& normal) {
  const auto turn_of = [&](const glm::dvec3& from, const glm::dvec3& to) {
    return glm::dot(glm::cross(from, to), normal);
  };
  if (turn_of(outline[1], outline[outline.size() - 1]) < 0) return false;
  for (std::size_t k = 2; k < outline.size(); ++k) {
    const glm::dvec3 middle = outline[k - 1];
    if (!(turn_of(middle, outline[k]) > 0)) return false;
    if (turn_of(middle - outline[k - 2], outline[k] - middle) < 0) return false;
  }
  return true;
}

void cut_fan(std::size_t corners, std::vector<PolygonPiece>& pieces) {
  for (std::uint32_t k = 2; k < corners; ++k) {
    const int diagonals = (k > 2 ? 1 : 0) | (k + 1 < corners ? 4 : 0);
    pieces.push_back({{0, k - 1, k}, static_cast<std::uint8_t>(diagonals)});
  }
}

/// Drops the axis that the outline faces most, so that it runs counter-clockwise in the plane.
std::vector<glm::dvec2> flatten(const Outline& outline, const glm::dvec3& normal) {
  const glm::dvec3 size = glm::abs(normal);
  const int facing = size.z >= std::max(size.x, size.y) ? 2 : (size.y >= size.x ? 1 : 0);
  const double mirror = normal[facing] < 0 ? -1 : 1;
  std::vector<glm::dvec2> points(outline.size());
  for (std::size_t k = 0; k < points.size(); ++k) {
    points[k] = {outline[k][(facing + 1) % 3] * mirror, outline[k][(facing + 2) % 3]};
  }
  return points;
}

void cut_awkward(const Outline& whole, const glm::dvec3& normal,
                 std::vector<PolygonPiece>& pieces) {
  std::vector<std::uint32_t> kept{0};
  for (std::uint32_t k = 1; k < whole.size(); ++k) {
    if (whole[k] != whole[k - 1]) kept.push_back(k);
  }
  if (whole[kept.back()] == whole[0]) kept.pop_back();
  // Numbers that are not finite would break the sort in the tree. Mesh refuses them later.
  if (kept.size() < 3 || !std::isfinite(normal.x + normal.y + normal.z)) return cut_fan(3, pieces);

  std::vector<VertexIndex> indices(kept.size());
  std::ranges::transform(kept, indices.begin(), [&](std::uint32_t k) { return whole.indices[k]; });
  const Outline outline{whole.positions, indices};
  if (suits_fan(outline, normal)) {
    cut_fan(outline.size(), pieces);
  } else {
    cut_ears(flatten(outline, normal), pieces);
  }
  for (PolygonPiece& piece : pieces) {
    for (std::uint32_t& corner : piece.corners) corner = kept[corner];
  }
}

}  // namespace

void cut_polygon(std::span<const glm::vec3> positions, std::span<const VertexIndex> polygon,
                 std::vector<PolygonPiece>& pieces) {
  if (polygon.size() < 3) fail("a face needs at least 3 vertices, not {}", polygon.size());
  for (const VertexIndex index : polygon) {
    if (index >= positions.size()) {
      fail("face index {} is out of range: there are {} vertices", index, positions.size());
    }
  }
  pieces.clear();
  if (polygon.size() == 3) return cut_fan(3, pieces);
  const Outline outline{positions, polygon};
  const glm::dvec3 normal = area_normal(outline);
  if (suits_fan(outline, normal)) return cut_fan(polygon.size(), pieces);
  cut_awkward(outline, normal, pieces);
}

std::size_t append_polygon(MeshData& mesh, std::span<const VertexIndex> polygon) {
  std::vector<PolygonPiece> pieces;
  cut_polygon(mesh.positions, polygon, pieces);
  const bool has_diagonals = pieces.size() > 1 || !mesh.diagonals.empty();
  if (has_diagonals) mesh.diagonals.resize(mesh.triangles.size(), 0);
  for (const PolygonPiece& piece : pieces) {
    const auto& at = piece.corners;
    mesh.triangles.push_back({polygon[at[0]], polygon[at[1]], polygon[at[2]]});
    if (has_diagonals) mesh.diagonals.push_back(piece.diagonals);
  }
  return pieces.size();
}

}  // namespace pinhole
