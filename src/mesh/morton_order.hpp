#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "pinhole/mesh.hpp"

namespace pinhole {

/// Primitives along the Z-curve through a mesh's bounds, cut into clusters where the curve leaves
/// a box, so that each cluster is compact.
struct MortonOrder {
  struct Cluster {
    std::uint32_t first;  ///< Its first slot, at the start of a packet.
    std::uint32_t count;
  };

  std::vector<Cluster> clusters;
  /// The primitive in each slot. A cluster repeats its last one to fill its last packet.
  Buffer<std::uint32_t> slots;
};

/// Of the mesh's triangles. Kept with the mesh.
const MortonOrder& triangle_order(const Mesh& mesh);

MortonOrder vertex_order(const Mesh& mesh, std::span<const VertexIndex> vertices);

}  // namespace pinhole
