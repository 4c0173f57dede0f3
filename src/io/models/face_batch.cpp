#include "io/models/face_batch.hpp"

namespace pinhole {

void FaceBatch::cut(const Face& face, std::span<const glm::vec3> positions) {
  cut_polygon(positions, face.positions, scratch);
  if (!face.uvs.empty()) uvs.resize(triangles.size(), kNoCorners);
  if (!face.normals.empty()) normals.resize(triangles.size(), kNoCorners);
  if (scratch.size() > 1) diagonals.resize(triangles.size(), 0);
  for (const PolygonPiece& piece : scratch) {
    const auto corners_in = [&](const std::vector<VertexIndex>& list) {
      return Triangle{list[piece.corners[0]], list[piece.corners[1]], list[piece.corners[2]]};
    };
    triangles.push_back(corners_in(face.positions));
    if (!face.uvs.empty()) uvs.push_back(corners_in(face.uvs));
    if (!face.normals.empty()) normals.push_back(corners_in(face.normals));
    if (scratch.size() > 1) diagonals.push_back(piece.diagonals);
  }
}

}  // namespace pinhole
