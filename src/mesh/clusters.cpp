#include "mesh/clusters.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "base/parallel.hpp"
#include "mesh/mesh_cache.hpp"
#include "mesh/morton_order.hpp"
#include "mesh/weld.hpp"

namespace pinhole {
namespace {

constexpr std::size_t kClustersPerTask = 16 * kPacketSize;

struct Extremes {
  glm::vec3 low{std::numeric_limits<float>::max()};
  glm::vec3 high{std::numeric_limits<float>::lowest()};

  void add(const glm::vec3& position) {
    low = glm::min(low, position);
    high = glm::max(high, position);
  }
};

void store(const glm::vec3& vector, std::array<PacketRow<float>, 3>& rows, std::size_t lane) {
  for (int axis = 0; axis < 3; ++axis) rows[axis][lane] = vector[axis];
}

/// `place(slot, extremes)` stores one primitive and adds its vertices to its cluster's extremes.
template <class Place>
void fill_clusters(Clusters& clusters, const Place& place) {
  clusters.boxes.resize(packets_for(clusters.ranges.size()), {});
  parallel_ranges(
      clusters.ranges.size(), kClustersPerTask, [&](std::size_t begin, std::size_t end) {
        for (std::size_t cluster = begin; cluster < end; ++cluster) {
          Extremes box;
          const auto [first, count] = clusters.ranges[cluster];
          for (std::size_t slot = first; slot < first + packets_for(count) * kPacketSize; ++slot) {
            place(slot, box);
          }
          BoxPacket& boxes = clusters.boxes[cluster / kPacketSize];
          store(box.high * 0.5F + box.low * 0.5F, boxes.center, cluster % kPacketSize);
          store(box.high * 0.5F - box.low * 0.5F, boxes.half_extent, cluster % kPacketSize);
        }
      });
}

TriangleClusters cluster_triangles(const Mesh& mesh) {
  const MeshData& data = mesh.data();
  const Buffer<std::uint32_t>& order = triangle_order(mesh).slots;
  TriangleClusters clusters{{triangle_order(mesh).clusters}};
  clusters.positions.resize(order.size() / kPacketSize);
  fill_clusters(clusters, [&](std::size_t slot, Extremes& box) {
    // The order jumps about in the mesh: ask for the indices far ahead, and the positions nearer.
    __builtin_prefetch(&data.triangles[order[std::min(slot + 64, order.size() - 1)]]);
    __builtin_prefetch(
        &data.positions[data.triangles[order[std::min(slot + 32, order.size() - 1)]][1]]);
    for (std::size_t corner = 0; corner < 3; ++corner) {
      const glm::vec3& position = data.positions[data.triangles[order[slot]][corner]];
      store(position, clusters.positions[slot / kPacketSize].corners[corner], slot % kPacketSize);
      box.add(position);
    }
  });
  return clusters;
}

PointClusters cluster_points(const Mesh& mesh, std::span<const VertexIndex> vertices) {
  const MeshData& data = mesh.data();
  const MortonOrder order = vertex_order(mesh, vertices);
  PointClusters clusters{{order.clusters}};
  clusters.points.resize(order.slots.size() / kPacketSize);
  fill_clusters(clusters, [&](std::size_t slot, Extremes& box) {
    const VertexIndex vertex = order.slots[slot];
    PointPacket& packet = clusters.points[slot / kPacketSize];
    const std::size_t lane = slot % kPacketSize;
    store(data.positions[vertex], packet.position, lane);
    packet.vertex[lane] = vertex;
    packet.color[lane] = data.colors.empty() ? Rgba8{255, 255, 255, 255} : data.colors[vertex];
    box.add(data.positions[vertex]);
  });
  return clusters;
}

/// Faces often repeat a vertex for its other normals or uvs; it is still one point.
Buffer<VertexIndex> distinct_vertices(const Mesh& mesh) {
  Buffer<VertexIndex> vertices(mesh.data().positions.size());
  std::iota(vertices.begin(), vertices.end(), 0);
  if (!mesh.data().triangles.empty()) {
    const Buffer<VertexIndex>& welded = welded_vertices(mesh);
    std::erase_if(vertices, [&](VertexIndex vertex) { return welded[vertex] != vertex; });
  }
  return vertices;
}

}  // namespace

const TriangleClusters& triangle_clusters(const Mesh& mesh) {
  return mesh.cache().get(Derived::triangle_clusters, [&] { return cluster_triangles(mesh); });
}

const PointClusters& point_clusters(const Mesh& mesh, bool all_vertices) {
  return mesh.cache().get(all_vertices ? Derived::vertex_clusters : Derived::point_clusters, [&] {
    return all_vertices ? cluster_points(mesh, distinct_vertices(mesh))
                        : cluster_points(mesh, mesh.data().points);
  });
}

}  // namespace pinhole
