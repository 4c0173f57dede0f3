#include "strokes/edges.hpp"

#include <algorithm>
#include <numeric>

#include "mesh/mesh_cache.hpp"
#include "mesh/weld.hpp"

namespace pinhole {
namespace {

/// Calls `visit(lower end, side)` for each side whose ends are at different positions.
template <class Visit>
void for_each_side(const Mesh& mesh, const Visit& visit) {
  const Buffer<VertexIndex>& welded = welded_vertices(mesh);
  std::uint32_t number = 0;
  for (const Triangle& triangle : mesh.data().triangles) {
    const Triangle corners{welded[triangle[0]], welded[triangle[1]], welded[triangle[2]]};
    for (int corner = 0; corner < 3; ++corner, ++number) {
      const VertexIndex from = corners[corner];
      const VertexIndex to = corners[corner == 2 ? 0 : corner + 1];
      if (from != to) visit(std::min(from, to), Side{std::max(from, to), number});
    }
  }
}

Buffer<Edge> find_edges(const Mesh& mesh, bool skips_diagonals) {
  const MeshData& data = mesh.data();
  return SidesByEdge(mesh).collect<Edge>([&](std::span<const Side> sides, Buffer<Edge>& edges) {
    const auto drawn = std::ranges::find_if(sides, [&](const Side& side) {
      return !skips_diagonals || (data.diagonals[side.triangle()] >> side.corner() & 1) == 0;
    });
    if (drawn != sides.end()) edges.push_back(drawn->edge(data));
  });
}

}  // namespace

// A counting sort on the lower end leaves only a handful of sides to sort at each vertex.
SidesByEdge::SidesByEdge(const Mesh& mesh) : starts_(mesh.data().positions.size() + 2, 0) {
  for_each_side(mesh, [&](VertexIndex lower, Side /*side*/) { ++starts_[lower + 2]; });
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  sides_.resize(starts_.back());
  for_each_side(mesh, [&](VertexIndex lower, Side side) { sides_[starts_[lower + 1]++] = side; });
  starts_.pop_back();

  constexpr std::size_t kVerticesPerTask = 16384;
  const auto key = [](Side side) { return std::uint64_t{side.higher_end} << 32 | side.number; };
  parallel_ranges(starts_.size() - 1, kVerticesPerTask, [&](std::size_t begin, std::size_t end) {
    for (std::size_t vertex = begin; vertex < end; ++vertex) {
      std::ranges::sort(sides_.begin() + starts_[vertex], sides_.begin() + starts_[vertex + 1], {},
                        key);
    }
  });
}

const Buffer<Edge>& face_edges(const Mesh& mesh, Edges kind) {
  const bool skips_diagonals = kind == Edges::polygons && !mesh.data().diagonals.empty();
  return mesh.cache().get(skips_diagonals ? Derived::polygon_edges : Derived::triangle_edges,
                          [&] { return find_edges(mesh, skips_diagonals); });
}

}  // namespace pinhole
