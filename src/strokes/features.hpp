#pragma once

#include "geometry/clip_matrix.hpp"
#include "strokes/edges.hpp"

namespace pinhole {

/// The edges that show a mesh's form from one view: boundaries, edges of more than two faces,
/// creases sharper than `crease_degrees`, and silhouettes.
Buffer<Edge> feature_edges(const Mesh& mesh, double crease_degrees,
                           const ClipRows<float>& clip_from_mesh);

}  // namespace pinhole
