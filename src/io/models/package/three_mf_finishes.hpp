#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "io/models/package/xml_file.hpp"
#include "io/models/package/zip_archive.hpp"
#include "model/material.hpp"

namespace pinhole {

/// The textures and display properties among a 3MF model's resources, as materials.
class Finishes {
 public:
  Finishes(XmlNode resources, const ZipArchive& archive, References& references);

  /// For each colour of a group, from its `displaypropertiesid`. Empty if it has none.
  std::vector<Material> of_colors(XmlNode group) const;
  /// For a `texture2dgroup`. It has no map if the image could not be read.
  Material of_texture(XmlNode group) const;
  /// Whether a tile style of `none` lets what lies beneath show around the group's texture.
  bool has_border(XmlNode group) const;

 private:
  struct Picture {
    Material holder;  ///< Its colour map is the texture.
    bool has_border_u = false;
    bool has_border_v = false;
  };

  void want_picture(XmlNode node, const ZipArchive& archive, std::map<std::string, Bytes>& files);
  const Picture& picture(XmlNode node, std::string_view attribute) const;
  XmlNode display_properties(XmlNode group) const;

  References& references_;
  std::map<std::uint32_t, Picture> pictures_;
  std::map<std::uint32_t, XmlNode> displays_;
};

}  // namespace pinhole
