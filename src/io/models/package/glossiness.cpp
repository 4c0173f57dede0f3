#include "io/models/package/glossiness.hpp"

#include <memory>
#include <utility>

namespace pinhole {

void roughen_by_glossiness_map(Material& material, float factor, References& references) {
  if (material.map(MapSlot::roughness) == nullptr) return;
  TextureMap& map = material.maps[MapSlot::roughness];
  references.count_unpacked(map.texture->image().pixels().size_bytes());
  Image image = map.texture->image();
  const int glossiness = static_cast<int>(factor * 256);
  for (Rgba8& pixel : image.pixels()) {
    const auto roughness = static_cast<std::uint8_t>(255 - pixel.r * glossiness / 256);
    pixel = {roughness, roughness, roughness, 255};
  }
  map.texture = std::make_shared<Texture>(std::move(image));
  material.roughness = 1;
}

}  // namespace pinhole
