#pragma once

#include <array>
#include <map>
#include <tuple>

#include "io/models/gltf/material_keys.hpp"
#include "io/models/gltf/textures.hpp"

namespace pinhole {

/// The n of the TEXCOORD_n that each of a mesh's two UV sets comes from; -1 for none.
using Texcoords = std::array<int, 2>;

/// All the materials of one primitive, and what they ask of its mesh.
struct PrimitiveLook {
  std::shared_ptr<const Material> material;
  std::vector<std::shared_ptr<const Material>> variant_materials;  ///< As in ModelPart.
  Texcoords texcoords{0, -1};
  bool uses_alpha = false;
};

/// Makes materials as they are asked for, so that unused textures are never decoded. The textures
/// arrive with References::load_textures, and this must live until then.
class GltfMaterials {
 public:
  explicit GltfMaterials(const GltfDocument& document) : document_(document), images_(document) {}

  PrimitiveLook look_of(const GltfObject& primitive, bool has_faces);

 private:
  const GltfMaterial& described(std::size_t index);
  Texcoords choose_texcoords(const std::vector<std::size_t>& materials,
                             const GltfObject& primitive);
  std::shared_ptr<const Material> made(std::size_t index, Texcoords texcoords, bool has_faces);

  const GltfDocument& document_;
  GltfImages images_;
  std::map<std::size_t, GltfMaterial> described_;
  std::map<std::tuple<std::size_t, Texcoords, bool>, std::shared_ptr<Material>> made_;
};

}  // namespace pinhole
