#include "scene/objects/materials.hpp"

#include <array>
#include <functional>

#include "scene/objects/style_keys.hpp"

namespace pinhole {
namespace {

constexpr std::array kChannels{&Rgba8::r, &Rgba8::g, &Rgba8::b, &Rgba8::a};
constexpr int kGreen = 1;
constexpr int kBlue = 2;
constexpr int kAlpha = 3;

}  // namespace

std::size_t MaterialStore::Hash::operator()(const Material& material) const {
  std::size_t hash = 0;
  const auto add = [&]<class T>(T value) { hash = hash * 31 + std::hash<T>()(value); };
  for_each_style_key([&](const auto& key) {
    if (key.number != nullptr) add(material.*key.number);
  });
  for (int channel = 0; channel < 3; ++channel) add(material.emissive[channel]);
  for (const auto& map : material.maps) {
    add(map.second.texture.get());
    add(map.second.texture_from_uv[2].x);
    add(map.second.texture_from_uv[2].y);
  }
  return hash;
}

const Material* MaterialStore::intern(const Material& material) {
  if (material == plain_material()) return &plain_material();
  const std::lock_guard lock(adding_);
  return &*interned_.insert(material).first;
}

void MaterialStore::keep(std::vector<Material> materials) {
  const std::lock_guard lock(adding_);
  kept_.push_back(std::move(materials));
}

void MaterialStore::remove_map(Material& material, MapSlot slot) {
  material.maps.erase(slot);
  if (slot == MapSlot::roughness) {
    whiten(material, MapSlot::metallic_roughness, kGreen);
    whiten(material, MapSlot::specular_glossiness, kAlpha);
  }
  if (slot != MapSlot::metallic) return;
  whiten(material, MapSlot::metallic_roughness, kBlue);
  if (material.is_specular_glossiness) {
    material.is_specular_glossiness = false;
    material.specular_color = plain_material().specular_color;
    material.maps.erase(MapSlot::specular_glossiness);
  }
}

/// Sets one channel of a combined map to 1, so that only its other channels have an effect.
void MaterialStore::whiten(Material& material, MapSlot slot, int channel) {
  const auto map = material.maps.find(slot);
  if (map == material.maps.end()) return;
  const std::lock_guard lock(adding_);
  std::shared_ptr<const Texture>& whitened = whitened_[{map->second.texture, channel}];
  if (!whitened) {
    Image image = map->second.texture->image();
    for (Rgba8& texel : image.pixels()) texel.*kChannels.at(channel) = 255;
    whitened = std::make_shared<const Texture>(std::move(image));
  }
  map->second.texture = whitened;
}

}  // namespace pinhole
