#pragma once

#include <array>
#include <map>

#include "io/models/gltf_document.hpp"

namespace pinhole {

struct GltfMaterial {
  std::shared_ptr<Material> material;  ///< Null for a primitive that names none.
  /// The n of the TEXCOORD_n that each of a mesh's two UV sets must come from; -1 for none.
  std::array<int, 2> texcoords{0, -1};
};

/// Converts materials as they are asked for, so that unused textures are never decoded.
class GltfMaterials {
 public:
  GltfMaterials(const tinygltf::Model& document, References& references)
      : document_(document), references_(references) {}

  /// The textures arrive with References::load_textures.
  const GltfMaterial& operator[](int index);

 private:
  struct TextureUse {
    int index = -1;
    int texcoord = 0;
    const tinygltf::Value* transform = nullptr;
  };

  GltfMaterial convert(const tinygltf::Material& source);
  void want_texture(const TextureUse& use, int uv_set, TextureSlot slot);

  const tinygltf::Model& document_;
  References& references_;
  std::map<int, GltfMaterial> converted_{{-1, {}}};
};

}  // namespace pinhole
