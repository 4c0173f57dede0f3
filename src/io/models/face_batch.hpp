#pragma once

#include <map>
#include <span>
#include <vector>

#include "mesh/polygon.hpp"

// OBJ and PLY share one list of vertices between materials, and can give each corner of a face a
// UV or normal of its own. Threads read their faces into batches, which then become meshes.
namespace pinhole {

inline constexpr VertexIndex kNoIndex = ~VertexIndex{0};
inline constexpr Triangle kNoCorners{kNoIndex, kNoIndex, kNoIndex};
inline constexpr int kNoMaterial = -1;

struct VertexPool {
  MeshData vertices;  ///< The origin, the positions and what belongs to each of them.
  Buffer<glm::vec2> corner_uvs;
  Buffer<glm::vec3> corner_normals;
};

/// One face's indices. `uvs` and `normals` are empty or have one entry a corner.
struct Face {
  std::vector<VertexIndex> positions;
  std::vector<VertexIndex> uvs;
  std::vector<VertexIndex> normals;
};

/// What one stretch of a file draws in one material. The arrays beside `triangles` start at the
/// first triangle, and stop after the last one that needs them.
struct FaceBatch {
  Buffer<Triangle> triangles;
  Buffer<Triangle> uvs;      ///< Into `own_uvs`, or else the pool's `corner_uvs`.
  Buffer<Triangle> normals;  ///< Into the pool's `corner_normals`.
  Buffer<std::uint8_t> diagonals;
  Buffer<Rgba8> colors;
  Buffer<glm::vec2> own_uvs;
  Polylines lines;
  Buffer<VertexIndex> points;
  std::vector<PolygonPiece> scratch;

  /// The face's indices must be in range.
  void add(const Face& face, std::span<const glm::vec3> positions) {
    const std::vector<VertexIndex>& at = face.positions;
    if (at.size() != 3 || !face.uvs.empty() || !face.normals.empty()) return cut(face, positions);
    // One at a time: a wide load would stall on the narrow stores that have just filled `at`.
    Triangle& triangle = triangles.emplace_back();
    for (int k = 0; k < 3; ++k) triangle[k] = at[k];
  }

 private:
  void cut(const Face& face, std::span<const glm::vec3> positions);
};

/// By the material's index, or kNoMaterial.
using FaceBatches = std::map<int, FaceBatch>;

}  // namespace pinhole
