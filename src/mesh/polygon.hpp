#pragma once

#include <span>
#include <vector>

#include "pinhole/mesh.hpp"

namespace pinhole {

/// One triangle of a polygon.
struct PolygonPiece {
  std::array<std::uint32_t, 3> corners;  ///< Places in the polygon's list of indices.
  std::uint8_t diagonals;                ///< As in MeshData.
};

/// Replaces `pieces` with triangles that cover a polygon and keep its winding. A convex polygon
/// becomes a fan from its first vertex. A vertex at the same place as the one before it, or a
/// closing one at the first's, is skipped. A polygon that crosses itself gets some cover.
/// Throws Error on fewer than three indices or on one that is out of range.
void cut_polygon(std::span<const glm::vec3> positions, std::span<const VertexIndex> polygon,
                 std::vector<PolygonPiece>& pieces);

/// Appends a face to `triangles` and `diagonals`, and returns how many triangles it became. The
/// mesh must hold its positions already. `diagonals` stays empty while all faces are triangles.
std::size_t append_polygon(MeshData& mesh, std::span<const VertexIndex> polygon);

}  // namespace pinhole
