#pragma once

#include "pipeline/clip_matrix.hpp"
#include "strokes/edges.hpp"

namespace pinhole {

struct Feature {
  Edge edge;
  /// Added to its reversed depth. A curved surface rises steeply beside its silhouette, and would
  /// bury the inner half of a stroke there. It is 0 for every other kind of edge.
  float lift;
};

/// The edges that show a mesh's form from one view: boundaries, edges of more than two faces,
/// creases sharper than the stroke's limit, and silhouettes.
Buffer<Feature> find_features(const Mesh& mesh, const Stroke& stroke,
                              const ClipRows<float>& clip_from_mesh, Size size);

}  // namespace pinhole
