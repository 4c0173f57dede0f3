#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "io/models/texture_queue.hpp"

namespace pinhole {

/// A material as an MTL file defines it, its textures not yet read.
struct MtlMaterial {
  struct Image {
    MapSlot map;
    TextureUse use;
    std::string file_name;
  };

  Material material;
  std::vector<Image> images;
  std::vector<std::string> warnings;  ///< To be given if the material is used.
};

struct MtlFile {
  std::map<std::string, MtlMaterial> materials;  ///< By name.
  std::vector<std::string> faults;               ///< The line and cause of each broken statement.
};

/// Broken statements are skipped. Throws Error if the file is not text that we read.
MtlFile read_mtl(std::span<const std::uint8_t> bytes);

}  // namespace pinhole
