#pragma once

#include <cstdint>

#include "mesh/morton_order.hpp"
#include "mesh/packet.hpp"
#include "pinhole/mesh.hpp"

// A cluster is a few packets of primitives that lie close together. Whole clusters are culled,
// sorted into tiles and tested for occlusion, before any of their vertices is transformed.
namespace pinhole {

/// The boxes around sixteen clusters.
struct BoxPacket {
  std::array<PacketRow<float>, 3> center;
  std::array<PacketRow<float>, 3> half_extent;
};

struct Clusters {
  std::vector<MortonOrder::Cluster> ranges;
  Buffer<BoxPacket> boxes;
};

using PositionPacket = CornerPacket<float, 3>;

/// Triangles in `triangle_order`, as all their attribute packets are.
struct TriangleClusters : Clusters {
  Buffer<PositionPacket> positions;
};

struct PointPacket {
  std::array<PacketRow<float>, 3> position;
  PacketRow<VertexIndex> vertex;
  PacketRow<Rgba8> color;  ///< White where the mesh has no colours.
};

struct PointClusters : Clusters {
  Buffer<PointPacket> points;
};

/// Both are kept with the mesh.
const TriangleClusters& triangle_clusters(const Mesh& mesh);
const PointClusters& point_clusters(const Mesh& mesh, bool all_vertices);

}  // namespace pinhole
