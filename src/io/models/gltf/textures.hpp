#pragma once

#include <map>

#include "io/models/gltf/document.hpp"

namespace pinhole {

/// The sampler and the transform of a textureInfo object. `uv_set` is the n of its TEXCOORD_n.
TextureMap read_texture_map(const GltfDocument& document, const GltfObject& info);

/// Asks for the images of textures, which arrive with References::load_textures. It must live
/// until then.
class GltfImages {
 public:
  explicit GltfImages(const GltfDocument& document) : document_(document) {}

  /// Throws Error if the texture is only there in a format that is not read, such as KTX2.
  void want(const GltfObject& info, TextureSlot slot);

 private:
  const GltfDocument& document_;
  std::map<std::size_t, Bytes> from_data_uris_;
};

}  // namespace pinhole
