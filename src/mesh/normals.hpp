#pragma once

#include <cstdint>

#include "mesh/packet.hpp"
#include "pinhole/mesh.hpp"
#include "pinhole/style.hpp"

namespace pinhole {

/// Unit normals times 32767, on the side from which the triangle winds counter-clockwise.
using NormalPacket = CornerPacket<std::int16_t, 3>;

struct CornerNormals {
  Buffer<NormalPacket> packets;
  bool faceted = false;  ///< Whether each triangle has one normal at all its corners.
};

/// The normals of each triangle's corners, in `triangle_order`. Kept with the mesh.
/// `flat` gives the triangle's own. Any other gives the mesh's, and where it has none, the mean of
/// the triangles around the corner's position that are within 30° of this one.
const CornerNormals& corner_normals(const Mesh& mesh, Shading shading);

}  // namespace pinhole
