#pragma once

#include <utility>
#include <vector>

#include "io/models/gltf/object.hpp"
#include "model/material.hpp"

namespace pinhole {

/// A material as the file describes it, with its maps yet to be set up.
struct GltfMaterial {
  Material material;
  /// The textureInfo of each map that can show, the most important first.
  std::vector<std::pair<MapSlot, GltfObject>> maps;
};

GltfMaterial read_material_keys(const GltfObject& source);

}  // namespace pinhole
