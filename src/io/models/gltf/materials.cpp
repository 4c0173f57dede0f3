#include "io/models/gltf/materials.hpp"

#include <algorithm>

#include "image/linear_light.hpp"
#include "io/models/conventions.hpp"
#include "io/models/model_file.hpp"

namespace pinhole {
namespace {

/// Lines and points are not lit: they show the sum of the base colour and the emitted light.
void add_emission_to_color(Material& material) {
  if (material.emissive == glm::vec3(0)) return;
  const Color base = material.color.value_or(kWhite);
  Color sum = color_from_linear(linear_channels(base) + glm::dvec3(material.emissive));
  sum.a = base.a;
  material.color = sum;
  material.emissive = glm::vec3(0);
}

std::shared_ptr<const Material> default_material() {
  static const auto material = [] {
    Material plain = read_material_keys({}).material;
    plain.color.reset();
    return std::make_shared<const Material>(std::move(plain));
  }();
  return material;
}

}  // namespace

bool has_own_material(const ModelPart& part) {
  return part.material != nullptr && part.material != default_material();
}

PrimitiveLook GltfMaterials::look_of(const GltfObject& primitive, bool has_faces) {
  const std::optional<std::size_t> own = document_.materials.index(primitive, "material");
  std::vector<std::size_t> all;
  if (own) all.push_back(*own);
  std::map<std::size_t, std::size_t> by_variant;
  for (const Json entry : primitive.extension("KHR_materials_variants").list("mappings")) {
    const GltfObject mapping(entry);
    all.push_back(document_.materials.index(mapping.require("material")));
    for (const Json variant : mapping.list("variants")) {
      by_variant.emplace(document_.variants.index(variant), all.back());
    }
  }

  PrimitiveLook look;
  if (has_faces) look.texcoords = choose_texcoords(all, primitive);
  look.uses_alpha = std::ranges::any_of(
      all, [&](std::size_t index) { return described(index).material.alpha_cutoff != 0.0F; });
  look.material = own ? made(*own, look.texcoords, has_faces) : default_material();
  if (by_variant.empty()) return look;
  document_.references.count_unpacked(document_.variants.size() * sizeof(look.material));
  look.variant_materials.resize(document_.variants.size());
  for (const auto& [variant, index] : by_variant) {
    look.variant_materials[variant] = made(index, look.texcoords, has_faces);
  }
  return look;
}

const GltfMaterial& GltfMaterials::described(std::size_t index) {
  if (!described_.contains(index)) {
    GltfMaterial read = read_material_keys(document_.materials[index]);
    for (const auto& [slot, info] : read.maps) {
      read.material.maps[slot] = read_texture_map(document_, info);
    }
    described_[index] = std::move(read);
  }
  return described_[index];
}

/// The first two that the maps ask for and the primitive has. Sets 0 and 1 keep their places.
Texcoords GltfMaterials::choose_texcoords(const std::vector<std::size_t>& materials,
                                          const GltfObject& primitive) {
  const GltfObject attributes = primitive.object("attributes");
  const auto has = [&](int n) { return attributes.find(fmt::format("TEXCOORD_{}", n)); };
  std::vector<int> wanted;
  for (const std::size_t index : materials) {
    const GltfMaterial& source = described(index);
    for (const auto& [slot, info] : source.maps) {
      const int n = source.material.maps.at(slot).uv_set;
      if (wanted.size() < 2 && std::ranges::count(wanted, n) == 0 && has(n)) wanted.push_back(n);
    }
  }
  Texcoords chosen{-1, -1};
  std::ranges::sort(wanted);
  for (const int n : wanted) chosen[n < 2 ? n : chosen[1] == -1 ? 1 : 0] = n;
  // A scene may lay a texture of its own over the first set.
  if (chosen[0] == -1 && has(0)) chosen[0] = 0;
  return chosen;
}

std::shared_ptr<const Material> GltfMaterials::made(std::size_t index, Texcoords texcoords,
                                                    bool has_faces) {
  std::shared_ptr<Material>& material = made_[{index, texcoords, has_faces}];
  if (material != nullptr) return material;
  const GltfMaterial& source = described(index);
  material = std::make_shared<Material>(source.material);
  for (const auto& [map, info] : source.maps) {
    const TextureSlot slot{material.get(), map};
    int& uv_set = material->maps[map].uv_set;
    if (has_faces && std::ranges::count(texcoords, uv_set) > 0) {
      uv_set = texcoords[0] == uv_set ? 0 : 1;
      images_.want(info, slot);
      continue;
    }
    if (has_faces) {
      document_.references.warn(
          fmt::format("a texture of material {} needs TEXCOORD_{}, which a primitive lacks or "
                      "which would be its third UV set: drawing without it",
                      index, uv_set));
    } else if (map == MapSlot::color || map == MapSlot::emissive) {
      document_.references.warn("the textures of lines and points are not drawn");
    }
    drop_map(slot);
  }
  if (!has_faces) add_emission_to_color(*material);
  return material;
}

}  // namespace pinhole
