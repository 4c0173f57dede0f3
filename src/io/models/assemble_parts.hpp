#pragma once

#include "io/models/face_batch.hpp"
#include "io/models/references.hpp"
#include "model/model.hpp"

namespace pinhole {

struct AssembledParts {
  std::vector<ModelPart> parts;
  std::size_t unused_vertices = 0;
};

/// One part for each material, holding just the vertices that it uses, or a point cloud if the
/// batches are empty. Only a point cloud may have positions that are not finite.
AssembledParts assemble_parts(VertexPool pool, std::vector<FaceBatches> stretches,
                              std::span<const std::shared_ptr<Material>> materials,
                              References& references);

}  // namespace pinhole
