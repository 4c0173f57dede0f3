#pragma once

#include <cstdint>
#include <glm/vec3.hpp>
#include <limits>
#include <map>
#include <optional>

#include "pinhole/color.hpp"
#include "pinhole/texture.hpp"

namespace pinhole {

/// What a texture can stand for. Each multiplies the Material's member of that name, and is read
/// from the channels that glTF gives it.
enum class MapSlot : std::uint8_t {
  color,                  ///< sRGB, and alpha.
  emissive,               ///< sRGB.
  metallic_roughness,     ///< Blue and green.
  metallic,               ///< Red, for formats that keep the two apart.
  roughness,              ///< Red, likewise.
  normal,                 ///< In tangent space.
  occlusion,              ///< Red.
  specular_weight,        ///< Alpha.
  specular_color,         ///< sRGB.
  specular_glossiness,    ///< sRGB for `specular_color`, alpha for 1 − `roughness`.
  clearcoat,              ///< Red.
  clearcoat_roughness,    ///< Green.
  clearcoat_normal,       ///< In tangent space.
  sheen_color,            ///< sRGB.
  sheen_roughness,        ///< Alpha.
  transmission,           ///< Red.
  thickness,              ///< Green.
  iridescence,            ///< Red.
  iridescence_thickness,  ///< Green, from the least thickness to the most.
  anisotropy,             ///< A direction in red and green, a strength in blue.
};
inline constexpr int kMapSlots = static_cast<int>(MapSlot::anisotropy) + 1;

/// Whether a slot's red, green and blue are an sRGB colour, rather than numbers.
constexpr bool holds_color(MapSlot slot) {
  return slot == MapSlot::color || slot == MapSlot::emissive || slot == MapSlot::specular_color ||
         slot == MapSlot::specular_glossiness || slot == MapSlot::sheen_color;
}

/// The one description of a surface. Model readers and a scene's style keys write it, and shading
/// reads it. Colours are linear light unless they are a Color.
struct Material {
  /// Unset where the file gives none. A draw's own colour is in its Surface.
  std::optional<Color> color;
  /// If set, the alpha of the mesh's colours times the texture's becomes 1 from here up, else 0.
  /// So 0 ignores alpha.
  std::optional<float> alpha_cutoff;
  glm::vec3 emissive{0};
  bool unlit = false;
  bool single_sided = false;
  /// As in glTF: shading is `physical` unless a scene says otherwise, and even an unlit surface is
  /// interpolated and filtered in linear light.
  bool is_physical = false;
  std::map<MapSlot, TextureMap> maps;

  // The highlight of `flat` and `smooth` shading, which read only the colour and emissive maps.
  float specular = 0;
  float shininess = 32;

  // `physical` shading. The meanings are those of glTF and its KHR_materials extensions.
  float metallic = 0;
  float roughness = 0.5F;
  float normal_scale = 1;
  float occlusion_strength = 1;
  float ior = 1.5F;
  float specular_weight = 1;
  glm::vec3 specular_color{1};
  /// `specular_color` is then the reflectance head on, and `color` the diffuse colour.
  bool is_specular_glossiness = false;
  float clearcoat = 0;
  float clearcoat_roughness = 0;
  float clearcoat_normal_scale = 1;
  glm::vec3 sheen_color{0};
  float sheen_roughness = 0;
  float transmission = 0;
  float thickness = 0;  ///< In the mesh's units; 0 is a thin wall.
  glm::vec3 attenuation_color{1};
  float attenuation_distance = std::numeric_limits<float>::infinity();  ///< In the world's units.
  float iridescence = 0;
  float iridescence_ior = 1.3F;
  float least_iridescence_thickness = 100;  ///< Nanometres.
  float most_iridescence_thickness = 400;
  float anisotropy = 0;
  float anisotropy_rotation = 0;  ///< Radians, counter-clockwise from the tangent.

  /// Null for an empty slot.
  const TextureMap* map(MapSlot slot) const {
    const auto found = maps.find(slot);
    return found == maps.end() ? nullptr : &found->second;
  }
  bool has_sheen() const { return sheen_color != glm::vec3(0); }
  /// Whether it is glass that moves or blurs what is seen through it.
  bool bends_light() const {
    return transmission > 0 && ior != 1 && (thickness > 0 || roughness > 0.05F);
  }
  bool operator==(const Material&) const = default;
};

/// What a surface has when nothing says otherwise.
const Material& plain_material();

}  // namespace pinhole
