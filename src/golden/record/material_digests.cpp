#include "golden/record/material_digests.hpp"

#include <fmt/ranges.h>

#include <array>

#include "golden/record/digests.hpp"

namespace pinhole {
namespace {

std::string_view aspect_of(MapSlot slot) {
  switch (slot) {
    case MapSlot::color:
      return "the colour map";
    case MapSlot::emissive:
      return "the emissive map";
    case MapSlot::metallic_roughness:
      return "the metallic-roughness map";
    case MapSlot::metallic:
      return "the metallic map";
    case MapSlot::roughness:
      return "the roughness map";
    case MapSlot::normal:
      return "the normal map";
    case MapSlot::occlusion:
      return "the occlusion map";
    default:
      return "a map of a material";
  }
}

/// To five digits, since exporters spell one float in several ways.
template <class... Values>
std::uint64_t rounded_digest(Values... values) {
  const std::array<double, sizeof...(values)> numbers{(static_cast<double>(values) + 0.0)...};
  return text_digest(fmt::format("{:.5g}", fmt::join(numbers, " ")));
}

std::uint64_t finish_digest(const Material& m) {
  return rounded_digest(m.unlit, m.is_physical, m.specular, m.shininess, m.normal_scale,
                        m.occlusion_strength, m.ior, m.specular_weight, m.specular_color.r,
                        m.specular_color.g, m.specular_color.b, m.is_specular_glossiness,
                        m.clearcoat, m.clearcoat_roughness, m.clearcoat_normal_scale,
                        m.sheen_color.r, m.sheen_color.g, m.sheen_color.b, m.sheen_roughness,
                        m.iridescence, m.iridescence_ior, m.least_iridescence_thickness,
                        m.most_iridescence_thickness, m.anisotropy, m.anisotropy_rotation);
}

}  // namespace

std::uint64_t MaterialDigests::map_digest(const TextureMap& map) {
  const auto [entry, is_new] = textures_.try_emplace(map.texture.get());
  if (is_new && map.texture) {
    entry->second = pixels_digest(map.texture->image());
  }
  const glm::mat3x2& m = map.texture_from_uv;
  return mixed(entry->second,
               rounded_digest(map.wrap_u, map.wrap_v, map.magnify, map.minify, map.mip, map.uv_set,
                              m[0].x, m[0].y, m[1].x, m[1].y, m[2].x, m[2].y));
}

std::uint64_t MaterialDigests::add(const Material* material) {
  const auto [entry, is_new] = materials_.try_emplace(material);
  std::uint64_t& digest = entry->second;
  if (!is_new) return digest;
  const auto note = [&](std::string_view aspect, std::uint64_t value) {
    aspects_[aspect].insert(value);
    digest = mixed(digest, value);
  };

  const Material& m = material != nullptr ? *material : plain_material();
  const Color color = m.color.value_or(Color{-1, -1, -1, 1});
  note("a material's colour", rounded_digest(color.r, color.g, color.b));
  note("a material's transparency",
       rounded_digest(color.a, m.alpha_cutoff.value_or(-1), m.transmission, m.thickness,
                      m.attenuation_color.r, m.attenuation_color.g, m.attenuation_color.b,
                      m.attenuation_distance));
  note("a material's emissive colour", rounded_digest(m.emissive.r, m.emissive.g, m.emissive.b));
  note("a material's metalness", rounded_digest(m.metallic));
  note("a material's roughness", rounded_digest(m.roughness));
  note("whether a material is double-sided", rounded_digest(m.single_sided));
  note("a material's finish", finish_digest(m));
  for (const auto& [slot, map] : m.maps) {
    note(aspect_of(slot), mixed(map_digest(map), static_cast<std::uint64_t>(slot)));
  }
  return digest;
}

std::map<std::string, std::string> MaterialDigests::by_aspect() const {
  std::map<std::string, std::string> digests;
  for (const auto& [aspect, values] : aspects_) {
    std::uint64_t digest = 0;
    for (const std::uint64_t value : values) digest = mixed(digest, value);
    digests.emplace(aspect, fmt::format("{:016x}", digest));
  }
  return digests;
}

}  // namespace pinhole
