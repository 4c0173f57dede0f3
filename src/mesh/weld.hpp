#pragma once

#include "pinhole/mesh.hpp"

namespace pinhole {

/// For each vertex, the lowest vertex at exactly the same position. Kept with the mesh.
const Buffer<VertexIndex>& welded_vertices(const Mesh& mesh);

}  // namespace pinhole
