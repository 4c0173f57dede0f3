#pragma once

#include <span>
#include <vector>

#include "io/models/gltf/object.hpp"
#include "io/models/references.hpp"

namespace pinhole {

/// A glTF or GLB file's JSON and buffers. Once made, it may be read from several threads.
class GltfDocument {
  /// What a file holds. Plain glTF has no `binary`.
  struct Chunks {
    std::string_view json;
    std::span<const std::uint8_t> binary;
  };
  static Chunks chunks_of(std::span<const std::uint8_t> file);
  static GltfObject checked_root(const JsonDocument& json, References& references);

  // These come first, since the public members are made from them.
  Chunks chunks_;
  JsonDocument json_;

 public:
  /// `file` must outlive this. Throws Error on a broken file, a missing buffer or a required
  /// extension that we lack.
  GltfDocument(std::span<const std::uint8_t> file, References& model_references);
  GltfDocument(const GltfDocument&) = delete;
  GltfDocument& operator=(const GltfDocument&) = delete;

  /// Unpacked, if it was compressed. Throws Error if it does not fit its buffer.
  std::span<const std::uint8_t> view_bytes(std::size_t view) const;

  References& references;
  const GltfObject root;
  const GltfList accessors{root, "accessors", "accessor"};
  const GltfList animations{root, "animations", "animation"};
  const GltfList buffers{root, "buffers", "buffer"};
  const GltfList cameras{root, "cameras", "camera"};
  const GltfList images{root, "images", "image"};
  const GltfList lights{root.extension("KHR_lights_punctual"), "lights", "light"};
  const GltfList materials{root, "materials", "material"};
  const GltfList meshes{root, "meshes", "mesh"};
  const GltfList nodes{root, "nodes", "node"};
  const GltfList samplers{root, "samplers", "sampler"};
  const GltfList scenes{root, "scenes", "scene"};
  const GltfList skins{root, "skins", "skin"};
  const GltfList textures{root, "textures", "texture"};
  const GltfList variants{root.extension("KHR_materials_variants"), "variants", "variant"};
  const GltfList views{root, "bufferViews", "buffer view"};

 private:
  void load_buffer(std::size_t index);
  /// The bytes that an object's `buffer`, `byteOffset` and `byteLength` name.
  std::span<const std::uint8_t> stored_bytes(const GltfObject& range) const;

  std::vector<Bytes> loaded_buffers_;
  std::vector<std::span<const std::uint8_t>> buffer_bytes_;
  std::vector<Bytes> unpacked_views_;
};

}  // namespace pinhole
