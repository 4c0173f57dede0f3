#pragma once

#include <array>
#include <cstdint>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <memory>
#include <span>

#include "pinhole/box.hpp"
#include "pinhole/buffer.hpp"
#include "pinhole/color.hpp"

namespace pinhole {

/// The most vertices, and the most triangles, that one mesh holds.
inline constexpr std::size_t kMaxMeshElements = 250'000'000;

using VertexIndex = std::uint32_t;
using Triangle = std::array<VertexIndex, 3>;

/// Polylines stored end to end. One that ends on its first index is closed.
struct Polylines {
  Buffer<VertexIndex> indices;
  Buffer<std::uint32_t> ends;  ///< One past each polyline's last entry in `indices`.

  std::size_t size() const { return ends.size(); }
  bool empty() const { return ends.empty(); }
  std::span<const VertexIndex> operator[](std::size_t line) const {
    const std::size_t begin = line == 0 ? 0 : ends[line - 1];
    return std::span(indices).subspan(begin, ends[line] - begin);
  }
  void add(std::span<const VertexIndex> line) {
    indices.insert(indices.end(), line.begin(), line.end());
    ends.push_back(static_cast<std::uint32_t>(indices.size()));
  }
};

/// The arrays of a mesh. Each attribute is either empty or has one entry a vertex or triangle.
struct MeshData {
  /// A vertex lies at origin + position, so a model far from zero keeps its precision in floats.
  glm::dvec3 origin{0};
  Buffer<glm::vec3> positions;
  Buffer<glm::vec3> normals;  ///< Any length; a zero normal is replaced by a generated one.
  /// For normal maps: the way that u grows, and in w the sign of the way that v shrinks, as in
  /// glTF.
  Buffer<glm::vec4> tangents;
  /// Without normals, each face is flat rather than smoothed with its neighbours.
  bool is_faceted = false;
  Buffer<Rgba8> colors;
  std::array<Buffer<glm::vec2>, 2> uvs;  ///< Two sets, origin top left.

  Buffer<Triangle> triangles;
  Buffer<Rgba8> triangle_colors;
  /// Bit k: the side from corner k to the next came from cutting a polygon into triangles.
  Buffer<std::uint8_t> diagonals;

  Polylines lines;
  /// Vertices that the mesh itself shows as points. A mesh of positions alone shows them all.
  Buffer<VertexIndex> points;
};

Box bounds_of(std::span<const glm::vec3> positions);

class MeshCache;

/// Checked, immutable geometry. It keeps what renders derive from it, so share it between them.
class Mesh {
 public:
  /// Throws Error on a bad index, a number that is not finite or arrays of unequal length.
  explicit Mesh(MeshData data);
  ~Mesh();

  const MeshData& data() const { return data_; }
  /// Of `positions` as stored, without `origin`.
  const Box& bounds() const { return bounds_; }
  bool has_colors() const { return !data_.colors.empty() || !data_.triangle_colors.empty(); }
  bool has_translucent_colors() const { return has_translucent_colors_; }
  MeshCache& cache() const { return *cache_; }

 private:
  MeshData data_;
  Box bounds_;
  bool has_translucent_colors_ = false;
  std::unique_ptr<MeshCache> cache_;
};

using MeshPtr = std::shared_ptr<const Mesh>;

}  // namespace pinhole
