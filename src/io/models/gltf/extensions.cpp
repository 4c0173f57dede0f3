#include "io/models/gltf/extensions.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "base/text.hpp"

namespace pinhole {
namespace {

constexpr auto kRead = std::to_array<std::string_view>(
    {"EXT_mesh_gpu_instancing", "EXT_meshopt_compression", "EXT_texture_webp",
     "KHR_draco_mesh_compression", "KHR_lights_punctual", "KHR_materials_anisotropy",
     "KHR_materials_clearcoat", "KHR_materials_emissive_strength", "KHR_materials_ior",
     "KHR_materials_iridescence", "KHR_materials_pbrSpecularGlossiness", "KHR_materials_sheen",
     "KHR_materials_specular", "KHR_materials_transmission", "KHR_materials_unlit",
     "KHR_materials_variants", "KHR_materials_volume", "KHR_mesh_quantization",
     "KHR_node_visibility", "KHR_texture_transform",
     // These are read only in part; the reader reports the rest where it meets it.
     "EXT_texture_avif", "KHR_animation_pointer", "KHR_texture_basisu", "MSFT_texture_dds"});

/// Prefixes of the extensions that cannot change the picture: metadata, sound, physics, and other
/// forms of what the file also holds plainly.
constexpr auto kUnseen = std::to_array<std::string_view>(
    {"EXT_instance_features", "EXT_mesh_features", "EXT_mesh_manifold", "EXT_structural_metadata",
     "FB_ngon_encoding", "KHR_audio", "KHR_implicit_shapes", "KHR_meshopt_compression",
     "KHR_node_hoverability", "KHR_node_selectability", "KHR_physics_", "KHR_xmp", "MSFT_audio_",
     "MSFT_lod", "MSFT_packing_", "OMI_audio_", "OMI_collider", "OMI_physics_"});

bool is_read(std::string_view name) {
  return std::ranges::find(kRead, name) != kRead.end();
}

bool is_unseen(std::string_view name) {
  return std::ranges::any_of(kUnseen, [&](auto start) { return name.starts_with(start); });
}

/// `extensionsUsed` will not do: exporters list there all that they might have written.
void collect_ignored(Json value, std::set<std::string_view>& names) {
  const bool is_object = value.is(Json::Type::object);
  if (!is_object && !value.is(Json::Type::array)) return;
  for (const Json child : value) {
    if (is_object && child.key() == "extras") continue;
    if (!is_object || child.key() != "extensions" || !child.is(Json::Type::object)) {
      collect_ignored(child, names);
      continue;
    }
    for (const Json extension : child) {
      if (is_read(extension.key())) {
        collect_ignored(extension, names);
      } else if (!is_unseen(extension.key())) {
        names.insert(extension.key());
      }
    }
  }
}

}  // namespace

void check_extensions(Json root, References& references) {
  for (const Json name : GltfObject(root).list("extensionsRequired")) {
    if (is_read(name.string())) continue;
    fail("the file requires the glTF extension {}, which pinhole lacks", in_quotes(name.string()));
  }
  std::set<std::string_view> ignored;
  collect_ignored(root, ignored);
  for (const std::string_view name : ignored) {
    references.warn(fmt::format("the glTF extension {} is ignored", in_quotes(name)));
  }
}

}  // namespace pinhole
