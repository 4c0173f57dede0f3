#pragma once

#include <cstdint>

#include "geometry/packet.hpp"
#include "pinhole/mesh.hpp"
#include "pinhole/style.hpp"

namespace pinhole {

/// Unit normals times 32767, on the side from which the triangle winds counter-clockwise.
using NormalPacket = CornerPacket<std::int16_t, 3>;

/// The normals of each triangle's corners, in `triangle_order`. Kept with the mesh.
/// `flat` gives the triangle's own. `smooth` gives the mesh's, and where it has none, the mean of
/// the triangles around the corner's position that are within 30° of this one.
const Buffer<NormalPacket>& corner_normals(const Mesh& mesh, Shading shading);

}  // namespace pinhole
