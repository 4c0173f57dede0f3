#pragma once

#include <memory>
#include <string_view>

#include "io/models/assimp/imported_scene.hpp"
#include "io/models/references.hpp"

namespace pinhole {

struct MappedMaterial {
  std::shared_ptr<Material> material;  ///< Null for the one that Assimp makes up.
  /// The file's UV set behind each of the two that the material's maps can read.
  std::vector<std::uint32_t> uv_sets;
  bool has_glossiness_map = false;  ///< In the roughness slot, to be inverted once loaded.
};

/// Asks `references` for the textures, some of which lie in `scene`.
MappedMaterial map_material(const ImportedScene& scene, const ImportedMaterial& source,
                            std::string_view extension, References& references);

}  // namespace pinhole
