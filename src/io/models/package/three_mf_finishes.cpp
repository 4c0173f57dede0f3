#include "io/models/package/three_mf_finishes.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "image/linear_light.hpp"
#include "io/models/conventions.hpp"
#include "io/models/package/glossiness.hpp"
#include "io/models/package/values.hpp"

namespace pinhole {
namespace {

Wrap wrap_of(std::string_view tile_style) {
  if (tile_style == "clamp" || tile_style == "none") return Wrap::clamp;
  return tile_style == "mirror" ? Wrap::mirror : Wrap::repeat;
}

float share(XmlNode node, std::string_view attribute, double otherwise) {
  return unit_clamped(to_number(attribute_of(node, attribute), attribute, otherwise));
}

Color color_or(XmlNode node, std::string_view attribute, std::string_view otherwise) {
  const std::string_view text = attribute_of(node, attribute);
  return to_color(to_hex_color(text.empty() ? otherwise : text));
}

void set_specular(Material& material, const Color& color, float glossiness) {
  material.is_specular_glossiness = true;
  material.specular_color = linear_channels(color);
  material.roughness = 1 - glossiness;
}

/// Surrounds the image with clear texels, which clamping then repeats.
void add_border(TextureMap& map, int across, int down) {
  const Image& inner = map.texture->image();
  const Size size{inner.width() + 2 * across, inner.height() + 2 * down};
  Image outer(size, Channels::rgba);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const int from_x = std::clamp(x - across, 0, inner.width() - 1);
      const int from_y = std::clamp(y - down, 0, inner.height() - 1);
      outer.at(x, y) = inner.at(from_x, from_y);
      if (from_x != x - across || from_y != y - down) outer.at(x, y).a = 0;
    }
  }
  const glm::vec2 texel = 1.0F / glm::vec2(size.width, size.height);
  const glm::vec2 scale = glm::vec2(inner.width(), inner.height()) * texel;
  map.texture_from_uv = {{scale.x, 0}, {0, scale.y}, glm::vec2(across, down) * texel};
  map.texture = std::make_shared<Texture>(std::move(outer));
}

}  // namespace

Finishes::Finishes(XmlNode resources, const ZipArchive& archive, References& references)
    : references_(references) {
  std::map<std::string, Bytes> files;
  for (const XmlNode node : resources) {
    if (name_of(node) == "texture2d") want_picture(node, archive, files);
    if (name_of(node).ends_with("displayproperties")) {
      displays_[to_index(attribute_of(node, "id"), "the id of display properties")] = node;
    }
  }
  references.load_textures(JpegDecoder::turbo);
  for (auto& [id, entry] : pictures_) {
    if (entry.holder.maps.empty() || (!entry.has_border_u && !entry.has_border_v)) continue;
    TextureMap& map = entry.holder.maps[MapSlot::color];
    references.count_unpacked(map.texture->image().pixels().size_bytes());
    add_border(map, entry.has_border_u ? 1 : 0, entry.has_border_v ? 1 : 0);
  }
}

void Finishes::want_picture(XmlNode node, const ZipArchive& archive,
                            std::map<std::string, Bytes>& files) {
  Picture& entry = pictures_[to_index(attribute_of(node, "id"), "a texture's id")];
  const std::string path(attribute_of(node, "path"));
  if (!files.contains(path)) {
    std::optional<Bytes> bytes = archive.unpack(path);
    if (!bytes) {
      return references_.warn(
          fmt::format("texture {} is not in the file: drawing without it", in_quotes(path)));
    }
    files[path] = std::move(*bytes);
  }
  const std::string_view style_u = attribute_of(node, "tilestyleu");
  const std::string_view style_v = attribute_of(node, "tilestylev");
  entry.has_border_u = style_u == "none";
  entry.has_border_v = style_v == "none";
  TextureMap& map = entry.holder.maps[MapSlot::color];
  map = {.wrap_u = wrap_of(style_u), .wrap_v = wrap_of(style_v)};
  if (attribute_of(node, "filter") == "nearest") map.magnify = Filter::nearest;
  references_.want_texture_bytes({&entry.holder, MapSlot::color}, path, files[path]);
}

const Finishes::Picture& Finishes::picture(XmlNode node, std::string_view attribute) const {
  const std::uint32_t id = to_index(attribute_of(node, attribute), attribute);
  const auto found = pictures_.find(id);
  if (found == pictures_.end()) fail("there is no texture {}", id);
  return found->second;
}

XmlNode Finishes::display_properties(XmlNode group) const {
  const std::string_view text = attribute_of(group, "displaypropertiesid");
  if (text.empty()) return {};
  const std::uint32_t id = to_index(text, "displaypropertiesid");
  const auto found = displays_.find(id);
  if (found == displays_.end()) fail("there are no display properties {}", id);
  return found->second;
}

std::vector<Material> Finishes::of_colors(XmlNode group) const {
  std::vector<Material> materials;
  for (const XmlNode node : display_properties(group)) {
    references_.count_unpacked(sizeof(Material));
    if (name_of(node) == "pbmetallic") {
      materials.push_back(
          {.metallic = share(node, "metallicness", 0), .roughness = share(node, "roughness", 1)});
    } else if (name_of(node) == "pbspecular") {
      set_specular(materials.emplace_back(), color_or(node, "specularcolor", "#383838"),
                   share(node, "glossiness", 0));
    } else if (name_of(node) == "translucent") {
      // There is an index for each of red, green and blue.
      const auto indices = words_of(attribute_of(node, "refractiveindex"));
      const double ior = indices.size() == 3 ? to_number(indices[1], "refractiveindex") : 1;
      materials.push_back({.roughness = share(node, "roughness", 0),
                           .ior = static_cast<float>(std::clamp(ior, 1.0, 5.0)),
                           .transmission = 1});
    }
  }
  return materials;
}

Material Finishes::of_texture(XmlNode group) const {
  Material material = picture(group, "texid").holder;
  const XmlNode display = display_properties(group);
  const auto add_map = [&](MapSlot slot, std::string_view attribute) {
    if (attribute_of(display, attribute).empty()) return;
    const TextureMap* const map = picture(display, attribute).holder.map(MapSlot::color);
    if (map != nullptr) material.maps[slot] = *map;
  };
  if (material.maps.empty()) return material;
  material.color = kWhite;
  if (name_of(display) == "pbmetallictexturedisplayproperties") {
    material.color = color_or(display, "basecolorfactor", "#FFFFFF");
    material.metallic = share(display, "metallicfactor", 1);
    material.roughness = share(display, "roughnessfactor", 1);
    add_map(MapSlot::metallic, "metallictextureid");
    add_map(MapSlot::roughness, "roughnesstextureid");
  } else if (name_of(display) == "pbspeculartexturedisplayproperties") {
    material.color = color_or(display, "diffusefactor", "#FFFFFF");
    set_specular(material, color_or(display, "specularfactor", "#FFFFFF"),
                 share(display, "glossinessfactor", 1));
    add_map(MapSlot::specular_color, "speculartextureid");
    add_map(MapSlot::roughness, "glossinesstextureid");
    roughen_by_glossiness_map(material, 1 - material.roughness, references_);
  }
  return material;
}

bool Finishes::has_border(XmlNode group) const {
  const Picture& entry = picture(group, "texid");
  return entry.has_border_u || entry.has_border_v;
}

}  // namespace pinhole
