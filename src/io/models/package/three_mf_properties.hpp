#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "io/models/package/part_builder.hpp"
#include "io/models/package/three_mf_finishes.hpp"

namespace pinhole {

/// What a triangle takes from a group of properties.
struct Properties {
  std::uint32_t group = 0;
  std::array<std::uint32_t, 3> indices{};  ///< One for each corner.
};

/// A 3MF model's base materials, colours, texture coordinates, composites and layers of these.
class PropertyGroups {
 public:
  PropertyGroups(const XmlFile& file, const ZipArchive& archive, References& references);

  /// Replaces `coats` with those of a triangle, the lowest first. `beneath` shows around a
  /// texture that is not tiled. Throws Error on an index out of range.
  void find_coats(const Properties& properties, const Coat& beneath,
                  std::vector<Coat>& coats) const;

 private:
  enum class Kind : std::uint8_t { materials, colors, texture, layers };
  struct Group;
  struct Layer {
    const Group* group;
    bool multiplies;
  };
  struct Group {
    Kind kind = Kind::colors;
    std::size_t size = 0;
    Buffer<Rgba8> colors;
    std::vector<Material> finishes;  ///< None, or one for each colour.
    Buffer<glm::vec2> uvs;
    Material opaque;   ///< The texture where it is the lowest layer,
    Material blended;  ///< and where it lies over others.
    bool has_border = false;
    std::vector<Layer> layers;
    Buffer<std::uint32_t> layer_indices;  ///< For each entry, one for each layer.
  };

  const Group& group(std::uint32_t id) const;
  Group read_composites(XmlNode node) const;
  Group read_layers(XmlNode node) const;
  static Coat coat_of(const Group& group, const std::array<std::uint32_t, 3>& indices);
  static void add_lowest(const Group& group, Coat coat, const Coat& beneath,
                         std::vector<Coat>& coats);
  void add_layer(const Layer& layer, Coat coat, std::vector<Coat>& coats) const;

  const XmlFile& file_;
  References& references_;
  std::map<std::uint32_t, Group> groups_;
};

}  // namespace pinhole
