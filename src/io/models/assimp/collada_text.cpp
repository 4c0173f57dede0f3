#include "io/models/assimp/collada_text.hpp"

#include <iterator>
#include <map>
#include <sstream>
#include <utility>
#include <vector>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "io/models/package/xml_file.hpp"

namespace pinhole {
namespace {

/// The elements of a document that matter here.
struct Index : pugi::xml_tree_walker {
  bool for_each(XmlNode& node) override {
    const std::string_view name = node.name();
    if (name == "geometry" || name == "controller" || name == "material" || name == "effect") {
      by_id.try_emplace(attribute_of(node, "id"), node);
    }
    if (name == "bind_vertex_input") bindings.push_back(node);
    if (name == "texture") textures.push_back(node);
    if (name == "spline" || name == "brep") skipped.push_back(node);
    if (name == "channel") channels.push_back(node);
    return true;
  }

  XmlNode target(XmlNode node, std::string_view attribute) const {
    const std::string_view url = attribute_of(node, attribute);
    const auto found = by_id.find(url.substr(url.starts_with('#') ? 1 : 0));
    return url.empty() || found == by_id.end() ? XmlNode() : found->second;
  }

  std::map<std::string_view, XmlNode> by_id;
  std::vector<XmlNode> bindings;
  std::vector<XmlNode> textures;
  std::vector<XmlNode> skipped;
  std::vector<XmlNode> channels;
};

/// Assimp keeps a mesh's UV sets in the order of their numbers, without gaps.
std::ptrdiff_t place_of_set(XmlNode geometry, int set) {
  std::set<int> sets;
  for (const XmlNode faces : geometry.child("mesh")) {
    for (const XmlNode input : faces.children("input")) {
      if (attribute_of(input, "semantic") == "TEXCOORD") {
        sets.insert(input.attribute("set").as_int());
      }
    }
  }
  return sets.contains(set) ? std::distance(sets.begin(), sets.find(set)) : 0;
}

/// Assimp ignores what a texture's coordinates are bound to, and takes a number from their name.
void number_uv_sets(const Index& index) {
  std::map<std::pair<XmlNode, std::string_view>, std::ptrdiff_t> places;
  for (const XmlNode binding : index.bindings) {
    const XmlNode use = binding.parent();
    const XmlNode effect =
        index.target(index.target(use, "target").child("instance_effect"), "url");
    XmlNode shape = index.target(use.parent().parent().parent(), "url");
    for (const char* const controller : {"skin", "morph"}) {
      if (!shape.child(controller).empty()) shape = index.target(shape.child(controller), "source");
    }
    places.try_emplace({effect, attribute_of(binding, "semantic")},
                       place_of_set(shape, binding.attribute("input_set").as_int()));
  }
  for (const XmlNode texture : index.textures) {
    XmlNode effect = texture;
    while (!effect.empty() && name_of(effect) != "effect") effect = effect.parent();
    const auto found = places.find({effect, attribute_of(texture, "texcoord")});
    const std::string name = fmt::format("set{}", found == places.end() ? 0 : found->second);
    texture.attribute("texcoord").set_value(name.c_str());
  }
}

/// Assimp plays only the channels that move nodes and shapes.
void log_unplayed_channels(const Index& index, std::set<std::string>& log) {
  for (const XmlNode channel : index.channels) {
    const std::string_view target = attribute_of(channel, "target");
    const auto owner = index.by_id.find(target.substr(0, target.find('/')));
    const std::string_view kind = owner == index.by_id.end() ? "" : name_of(owner->second);
    if (kind == "material" || kind == "effect") {
      log.insert("Warn: the animation of materials is not played");
    } else if (target.ends_with("/visibility") || target.ends_with("/hide_render")) {
      log.insert("Warn: the animation of visibility is not played");
    }
  }
}

}  // namespace

std::string plain_collada(std::span<const std::uint8_t> bytes, std::set<std::string>& log) {
  pugi::xml_document document;
  const pugi::xml_parse_result result = document.load_buffer(
      bytes.data(), bytes.size(), pugi::parse_default | pugi::parse_trim_pcdata);
  if (!result) fail_on_xml(as_text(bytes), result.offset, result);
  Index index;
  document.traverse(index);
  for (const XmlNode shape : index.skipped) {
    log.insert(fmt::format("Warn: the {} {} is not drawn", shape.name(),
                           in_quotes(attribute_of(shape.parent(), "id"))));
  }
  log_unplayed_channels(index, log);
  number_uv_sets(index);
  std::ostringstream text;
  document.save(text, "", pugi::format_raw, pugi::encoding_utf8);
  return std::move(text).str();
}

}  // namespace pinhole
