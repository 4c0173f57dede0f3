#pragma once

#include <array>
#include <span>

#include "base/parallel.hpp"
#include "pinhole/mesh.hpp"
#include "pinhole/style.hpp"

namespace pinhole {

using Edge = std::array<VertexIndex, 2>;

/// The side of a triangle from one corner to the next.
struct Side {
  VertexIndex higher_end;  ///< Welded. Sides are grouped by their lower end.
  std::uint32_t number;    ///< 3 · triangle + corner.

  std::uint32_t triangle() const { return number / 3; }
  std::uint32_t corner() const { return number % 3; }
  /// The vertex `steps` corners on from the side's start.
  VertexIndex vertex(const MeshData& mesh, std::uint32_t steps) const {
    return mesh.triangles[triangle()][(corner() + steps) % 3];
  }
  Edge edge(const MeshData& mesh) const { return {vertex(mesh, 0), vertex(mesh, 1)}; }
};

/// A mesh's sides, brought together where they join the same two positions.
class SidesByEdge {
 public:
  explicit SidesByEdge(const Mesh& mesh);

  /// Calls `visit(sides, results)` for each edge, with its sides in the mesh's order.
  template <class T, class Visit>
  Buffer<T> collect(const Visit& visit) const {
    const auto fill = [&](std::size_t begin, std::size_t end, Buffer<T>& results) {
      results.reserve((starts_[end] - starts_[begin]) / 2);
      for (std::size_t vertex = begin; vertex < end; ++vertex) {
        const Side* const stop = sides_.data() + starts_[vertex + 1];
        for (const Side* first = sides_.data() + starts_[vertex]; first != stop;) {
          const Side* last = first + 1;
          while (last != stop && last->higher_end == first->higher_end) ++last;
          visit(std::span(first, last), results);
          first = last;
        }
      }
    };
    return collect_in_parallel<T>(starts_.size() - 1, fill);
  }

 private:
  Buffer<std::uint32_t> starts_;  ///< Of the sides whose lower end is each vertex.
  Buffer<Side> sides_;
};

/// The edges of a mesh's `polygons` or `triangles`, each once. Kept with the mesh.
const Buffer<Edge>& face_edges(const Mesh& mesh, Edges kind);

}  // namespace pinhole
