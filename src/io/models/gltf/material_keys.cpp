#include "io/models/gltf/material_keys.hpp"

#include <algorithm>

#include "io/models/conventions.hpp"

namespace pinhole {
namespace {

/// For values that have no upper bound, so that their products stay finite as floats.
constexpr double kHuge = 1e12;

float factor(const GltfObject& owner, std::string_view key, double otherwise, double most = 1,
             double least = 0) {
  return static_cast<float>(std::clamp(owner.number(key, otherwise), least, most));
}

glm::vec3 color_factor(const GltfObject& owner, std::string_view key, double otherwise,
                       double most = 1) {
  const std::vector<double> c = owner.numbers(key, {otherwise, otherwise, otherwise});
  return glm::clamp(glm::dvec3(c[0], c[1], c[2]), 0.0, most);
}

class MaterialKeys {
 public:
  explicit MaterialKeys(const GltfObject& source) : source_(source) {}

  GltfMaterial read() {
    material_.is_physical = true;
    material_.single_sided = !source_.flag("doubleSided");
    material_.unlit = static_cast<bool>(extension("unlit"));
    const GltfObject older = extension("pbrSpecularGlossiness");
    const GltfObject pbr = source_.object("pbrMetallicRoughness");
    read_color(older ? older : pbr, older ? "diffuse" : "baseColor");
    if (material_.unlit) return {std::move(material_), std::move(maps_)};

    read_emission();
    material_.normal_scale = normal_map(MapSlot::normal, source_, "normalTexture");
    if (older) {
      read_specular_glossiness(older);
    } else {
      read_metallic_roughness(pbr);
    }
    material_.occlusion_strength = factor(source_.object("occlusionTexture"), "strength", 1);
    add_map(MapSlot::occlusion, source_, "occlusionTexture");
    read_clearcoat(extension("clearcoat"));
    read_sheen(extension("sheen"));
    read_transmission(extension("transmission"), extension("volume"));
    read_iridescence(extension("iridescence"));
    read_anisotropy(extension("anisotropy"));
    set_highlight();
    return {std::move(material_), std::move(maps_)};
  }

 private:
  GltfObject extension(std::string_view name) const {
    return source_.extension(fmt::format("KHR_materials_{}", name));
  }

  void add_map(MapSlot slot, const GltfObject& owner, std::string_view key) {
    const GltfObject info = owner.object(key);
    if (info.number("index", -1) != -1) maps_.emplace_back(slot, info);
  }

  /// Returns its scale.
  float normal_map(MapSlot slot, const GltfObject& owner, std::string_view key) {
    add_map(slot, owner, key);
    return factor(owner.object(key), "scale", 1, kHuge, -kHuge);
  }

  void read_color(const GltfObject& owner, const std::string& stem) {
    const std::vector<double> linear = owner.numbers(stem + "Factor", {1, 1, 1, 1});
    Color color = color_from_linear({linear[0], linear[1], linear[2]});
    const float alpha = unit_clamped(linear[3]);
    const std::string_view mode = source_.text("alphaMode");
    if (mode == "BLEND") {
      color.a = alpha;
    } else {
      // alpha × texture ≥ cutoff is texture ≥ cutoff / alpha; nothing reaches 2.
      const double cutoff = mode == "MASK" ? source_.number("alphaCutoff", 0.5) : 0;
      material_.alpha_cutoff = cutoff <= 0      ? 0
                               : cutoff > alpha ? 2
                                                : static_cast<float>(cutoff / alpha);
    }
    material_.color = color;
    add_map(MapSlot::color, owner, stem + "Texture");
  }

  void read_emission() {
    material_.emissive = color_factor(source_, "emissiveFactor", 0) *
                         factor(extension("emissive_strength"), "emissiveStrength", 1, 1e6);
    if (material_.emissive != glm::vec3(0)) add_map(MapSlot::emissive, source_, "emissiveTexture");
  }

  void read_metallic_roughness(const GltfObject& pbr) {
    material_.metallic = factor(pbr, "metallicFactor", 1);
    material_.roughness = factor(pbr, "roughnessFactor", 1);
    add_map(MapSlot::metallic_roughness, pbr, "metallicRoughnessTexture");
    // An index of 0 stands for an infinite one.
    constexpr float kHighestIor = 1000;
    const float ior = factor(extension("ior"), "ior", 1.5, kHighestIor);
    material_.ior = ior == 0 ? kHighestIor : std::max(ior, 1.0F);
    const GltfObject specular = extension("specular");
    material_.specular_weight = factor(specular, "specularFactor", 1);
    material_.specular_color = color_factor(specular, "specularColorFactor", 1, kHuge);
    add_map(MapSlot::specular_weight, specular, "specularTexture");
    add_map(MapSlot::specular_color, specular, "specularColorTexture");
  }

  void read_specular_glossiness(const GltfObject& older) {
    material_.is_specular_glossiness = true;
    material_.specular_color = color_factor(older, "specularFactor", 1);
    material_.roughness = 1 - factor(older, "glossinessFactor", 1);
    add_map(MapSlot::specular_glossiness, older, "specularGlossinessTexture");
  }

  void read_clearcoat(const GltfObject& coat) {
    material_.clearcoat = factor(coat, "clearcoatFactor", 0);
    material_.clearcoat_roughness = factor(coat, "clearcoatRoughnessFactor", 0);
    if (material_.clearcoat == 0) return;
    add_map(MapSlot::clearcoat, coat, "clearcoatTexture");
    add_map(MapSlot::clearcoat_roughness, coat, "clearcoatRoughnessTexture");
    material_.clearcoat_normal_scale =
        normal_map(MapSlot::clearcoat_normal, coat, "clearcoatNormalTexture");
  }

  void read_sheen(const GltfObject& sheen) {
    material_.sheen_color = color_factor(sheen, "sheenColorFactor", 0);
    material_.sheen_roughness = factor(sheen, "sheenRoughnessFactor", 0);
    if (material_.sheen_color == glm::vec3(0)) return;
    add_map(MapSlot::sheen_color, sheen, "sheenColorTexture");
    add_map(MapSlot::sheen_roughness, sheen, "sheenRoughnessTexture");
  }

  void read_transmission(const GltfObject& transmission, const GltfObject& volume) {
    material_.transmission = factor(transmission, "transmissionFactor", 0);
    material_.thickness = factor(volume, "thicknessFactor", 0, kHuge);
    material_.attenuation_color = color_factor(volume, "attenuationColor", 1);
    const float distance = factor(volume, "attenuationDistance", 0, kHuge);
    if (distance > 0) material_.attenuation_distance = distance;
    if (material_.transmission == 0) return;
    add_map(MapSlot::transmission, transmission, "transmissionTexture");
    if (material_.thickness > 0) add_map(MapSlot::thickness, volume, "thicknessTexture");
  }

  void read_iridescence(const GltfObject& film) {
    material_.iridescence = factor(film, "iridescenceFactor", 0);
    material_.iridescence_ior = factor(film, "iridescenceIor", 1.3, 1000, 1);
    material_.least_iridescence_thickness = factor(film, "iridescenceThicknessMinimum", 100, kHuge);
    material_.most_iridescence_thickness = factor(film, "iridescenceThicknessMaximum", 400, kHuge);
    if (material_.iridescence == 0) return;
    add_map(MapSlot::iridescence, film, "iridescenceTexture");
    add_map(MapSlot::iridescence_thickness, film, "iridescenceThicknessTexture");
  }

  void read_anisotropy(const GltfObject& grain) {
    material_.anisotropy = factor(grain, "anisotropyStrength", 0);
    material_.anisotropy_rotation = factor(grain, "anisotropyRotation", 0, kHuge, -kHuge);
    if (material_.anisotropy > 0) add_map(MapSlot::anisotropy, grain, "anisotropyTexture");
  }

  /// For `flat` and `smooth` shading: the exponent whose lobe is about as wide as the material's.
  void set_highlight() {
    constexpr float kStrongest = 0.3F;
    const double roughness = material_.roughness;
    const double slope = std::max(roughness * roughness, 0.01);
    material_.specular = kStrongest * unit_clamped(1 - roughness);
    material_.shininess = static_cast<float>(std::clamp(2 / (slope * slope) - 2, 8.0, 256.0));
  }

  GltfObject source_;
  Material material_;
  std::vector<std::pair<MapSlot, GltfObject>> maps_;
};

}  // namespace

GltfMaterial read_material_keys(const GltfObject& source) {
  return MaterialKeys(source).read();
}

}  // namespace pinhole
