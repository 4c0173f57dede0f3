#pragma once

#include <cstdint>
#include <span>

#include "pinhole/mesh.hpp"

// Orders along the Z-curve through a mesh's bounds, so that neighbours in the order are mostly
// neighbours in space. The last entry is repeated to fill the last packet.
namespace pinhole {

/// Indices of the mesh's triangles. Kept with the mesh.
const Buffer<std::uint32_t>& triangle_order(const Mesh& mesh);

/// The given vertices, rearranged.
Buffer<VertexIndex> vertex_order(const Mesh& mesh, std::span<const VertexIndex> vertices);

}  // namespace pinhole
