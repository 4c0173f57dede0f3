#pragma once

#include <map>
#include <span>
#include <string>

#include "model/model.hpp"

namespace pinhole {

/// A material as an MTL file defines it, its textures not yet read.
struct MtlMaterial {
  Material material;
  std::string texture_name;
  std::string emissive_texture_name;
};

/// The materials of an MTL file by name. Throws Error with the line and the cause.
std::map<std::string, MtlMaterial> read_mtl(std::span<const std::uint8_t> bytes);

}  // namespace pinhole
