#pragma once

#include "mesh/packet.hpp"
#include "pinhole/mesh.hpp"

// The colours, tangents and uvs of each triangle's corners, in `triangle_order`. Kept with the
// mesh.
namespace pinhole {

using ColorPacket = CornerPacket<Rgba8, 1>;
using UvPacket = CornerPacket<float, 2>;
/// A direction, and the sign of the bitangent, times 32767.
using TangentPacket = CornerPacket<std::int16_t, 4>;

/// Vertex colour times triangle colour.
const Buffer<ColorPacket>& corner_colors(const Mesh& mesh);

const Buffer<TangentPacket>& corner_tangents(const Mesh& mesh);

/// (0, 0) where the mesh lacks that set.
const Buffer<UvPacket>& corner_uvs(const Mesh& mesh, int set);

}  // namespace pinhole
