#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/models/shared_loads.hpp"
#include "model/material.hpp"
#include "pinhole/image_io.hpp"

namespace pinhole {

/// What a reader makes of an image.
enum class TextureUse : std::uint8_t {
  map,      ///< The map itself.
  opacity,  ///< The alpha of the colour map, which is made white if the material has none.
  bump,     ///< The normal map, which is derived from the image if that holds heights.
};

/// One of a material's texture maps. The material must stay where it is until it is loaded.
struct TextureSlot {
  Material* material;
  MapSlot map;
  TextureUse use = TextureUse::map;
};

/// Leaves a material fit to be drawn without that map.
void drop_map(TextureSlot slot);

/// The images that a model's materials wait for.
class TextureQueue {
 public:
  void add_file(TextureSlot slot, const std::filesystem::path& path);
  void add_bytes(TextureSlot slot, const std::string& name, std::span<const std::uint8_t> encoded);
  void add_missing(TextureSlot slot) { missing_.push_back(slot); }

  /// Makes each image a texture, in parallel, and returns why any could not be: their maps are
  /// dropped. Throws Error, before it decodes any, if together they are past the limit.
  std::vector<std::string> load(JpegDecoder jpeg, SharedLoads& shared);
  void drop_all();

 private:
  struct Wanted {
    std::optional<std::span<const std::uint8_t>> encoded;  ///< Unset for a file.
    std::vector<TextureSlot> slots;
  };
  class Loader;

  std::map<std::string, Wanted> wanted_;
  std::vector<TextureSlot> missing_;
};

}  // namespace pinhole
