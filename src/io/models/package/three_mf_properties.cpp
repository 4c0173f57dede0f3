#include "io/models/package/three_mf_properties.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <utility>

#include "base/fail.hpp"
#include "image/linear_light.hpp"
#include "io/models/conventions.hpp"
#include "io/models/package/values.hpp"

namespace pinhole {
namespace {

constexpr std::size_t kMostLayers = 16;

glm::dvec4 linear(Rgba8 stored) {
  const Color c = to_color(stored);
  return {linear_channels(c), c.a};
}

Rgba8 encoded(const glm::dvec4& c) {
  Color color = color_from_linear(c);
  color.a = unit_clamped(c.a);
  return to_rgba8(color);
}

Rgba8 blended(Rgba8 under, Rgba8 over, bool multiplies) {
  const glm::dvec4 solid(glm::dvec3(linear(over)), 1);
  return encoded(multiplies ? linear(under) * solid
                            : glm::mix(linear(under), solid, over.a / 255.0));
}

Rgba8 display_color(XmlNode base) {
  const std::string_view text = attribute_of(base, "displaycolor");
  Rgba8 color = text.empty() ? to_rgba8(kUnstatedColor) : to_hex_color(text);
  // Some programs leave alpha at 0, and nobody means a part to be invisible.
  if (color.a == 0) color.a = 255;
  return color;
}

void check_index(std::uint32_t index, std::size_t size) {
  if (index >= size) fail("property {} is out of range: its group has {}", index, size);
}

}  // namespace

PropertyGroups::PropertyGroups(const XmlFile& file, const ZipArchive& archive,
                               References& references)
    : file_(file), references_(references) {
  const XmlNode resources = child_of(file.root(), "resources");
  const Finishes finishes(resources, archive, references);
  const auto read_all = [&](std::string_view name, const auto& read) {
    for (const XmlNode node : children_of(resources, name)) {
      references.count_unpacked(sizeof(Group));
      const std::uint32_t id = to_index(attribute_of(node, "id"), "a group's id");
      naming(fmt::format("{} {}", name, id), [&] {
        Group entry = read(node);
        entry.size = std::max({entry.size, entry.colors.size(), entry.uvs.size()});
        if (!entry.colors.empty()) entry.finishes = finishes.of_colors(node);
        if (!groups_.try_emplace(id, std::move(entry)).second) fail("its id is used twice");
      });
    }
  };
  read_all("basematerials", [&](XmlNode node) {
    return Group{.kind = Kind::materials,
                 .colors = file.read_values<Rgba8>(node, "base", display_color)};
  });
  read_all("compositematerials", [&](XmlNode node) { return read_composites(node); });
  read_all("colorgroup", [&](XmlNode node) {
    return Group{.colors = file.read_values<Rgba8>(node, "color", [](XmlNode color) {
      return to_hex_color(attribute_of(color, "color"));
    })};
  });
  read_all("texture2dgroup", [&](XmlNode node) {
    Group entry{.kind = Kind::texture, .has_border = finishes.has_border(node)};
    entry.uvs = file.read_values<glm::vec2>(node, "tex2coord", [](XmlNode uv) {
      return glm::vec2(to_number(attribute_of(uv, "u"), "u"),
                       1 - to_number(attribute_of(uv, "v"), "v"));
    });
    entry.opaque = entry.blended = finishes.of_texture(node);
    entry.opaque.alpha_cutoff = 0;
    return entry;
  });
  read_all("multiproperties", [&](XmlNode node) { return read_layers(node); });
}

const PropertyGroups::Group& PropertyGroups::group(std::uint32_t id) const {
  const auto found = groups_.find(id);
  if (found == groups_.end()) fail("there is no group of properties {}", id);
  return found->second;
}

PropertyGroups::Group PropertyGroups::read_composites(XmlNode node) const {
  const Group& bases = group(to_index(attribute_of(node, "matid"), "matid"));
  std::vector<glm::dvec4> colors;
  glm::dvec4 even_mix(0);
  for (const std::string_view word : words_of(attribute_of(node, "matindices"))) {
    const std::uint32_t index = to_index(word, "matindices");
    check_index(index, bases.colors.size());
    references_.count_unpacked(sizeof even_mix);
    even_mix += colors.emplace_back(linear(bases.colors[index]));
  }
  if (colors.empty()) fail("matindices is missing");
  const auto mix = [&](XmlNode composite) {
    const std::vector<std::string_view> values = words_of(attribute_of(composite, "values"));
    glm::dvec4 sum(0);
    double total = 0;
    for (std::size_t k = 0; k < std::min(values.size(), colors.size()); ++k) {
      const double weight = std::max(to_number(values[k], "values"), 0.0);
      sum += weight * colors[k];
      total += weight;
    }
    return encoded(total > 0 ? sum / total : even_mix / static_cast<double>(colors.size()));
  };
  return {.kind = Kind::materials, .colors = file_.read_values<Rgba8>(node, "composite", mix)};
}

PropertyGroups::Group PropertyGroups::read_layers(XmlNode node) const {
  Group entry{.kind = Kind::layers};
  const std::vector<std::string_view> methods = words_of(attribute_of(node, "blendmethods"));
  for (const std::string_view word : words_of(attribute_of(node, "pids"))) {
    const std::size_t k = entry.layers.size();
    if (k == kMostLayers) fail("it has more than {} layers", kMostLayers);
    entry.layers.push_back({&group(to_index(word, "pids")),
                            k > 0 && k <= methods.size() && methods[k - 1] == "multiply"});
    if (entry.layers[k].group->kind == Kind::layers) fail("a layer has layers of its own");
  }
  if (entry.layers.empty()) fail("pids is missing");
  using Indices = Buffer<std::uint32_t>;
  const auto read = [&](XmlNode multi, Indices& indices) {
    const std::vector<std::string_view> words = words_of(attribute_of(multi, "pindices"));
    if (words.empty()) fail("pindices is missing");
    for (std::size_t k = 0; k < entry.layers.size(); ++k) {
      indices.push_back(k < words.size() ? to_index(words[k], "pindices") : 0);
    }
  };
  for (const Indices& piece : file_.read_list<Indices>(node, "multi", read)) {
    entry.layer_indices.insert(entry.layer_indices.end(), piece.begin(), piece.end());
  }
  entry.size = entry.layer_indices.size() / entry.layers.size();
  return entry;
}

Coat PropertyGroups::coat_of(const Group& group, const std::array<std::uint32_t, 3>& indices) {
  for (const std::uint32_t index : indices) check_index(index, group.size);
  const auto [a, b, c] = indices;
  if (group.kind == Kind::texture) {
    if (group.blended.maps.empty()) return {};
    return {.material = &group.blended, .uvs = CornerUvs{group.uvs[a], group.uvs[b], group.uvs[c]}};
  }
  const Material* const finish = a < group.finishes.size() ? &group.finishes[a] : nullptr;
  // Materials form no gradients.
  const bool is_flat = group.kind == Kind::materials || finish != nullptr;
  return {finish, CornerColors{group.colors[a], group.colors[is_flat ? a : b],
                               group.colors[is_flat ? a : c]}};
}

/// In the lowest layer only a material's alpha counts.
void PropertyGroups::add_lowest(const Group& group, Coat coat, const Coat& beneath,
                                std::vector<Coat>& coats) {
  if (group.kind == Kind::colors && coat.colors) {
    for (Rgba8& color : *coat.colors) color.a = 255;
  }
  if (coat.uvs && group.has_border) coats.push_back(beneath);
  if (coat.uvs && !group.has_border) coat.material = &group.opaque;
  coats.push_back(coat);
}

/// Layers that one material cannot hold are drawn as the same triangle again, blended over it.
void PropertyGroups::add_layer(const Layer& layer, Coat coat, std::vector<Coat>& coats) const {
  const bool is_over_colors = coats.size() == 1 && !coats[0].uvs;
  if (coat.colors && (layer.multiplies || is_over_colors)) {
    for (Coat& under : coats) {
      CornerColors colors =
          under.colors.value_or(CornerColors{kOpaqueWhite, kOpaqueWhite, kOpaqueWhite});
      for (int k = 0; k < 3; ++k) {
        colors[k] = blended(colors[k], (*coat.colors)[k], layer.multiplies);
      }
      under.colors = colors;
    }
  } else if (coat.uvs && layer.multiplies && is_over_colors) {
    coat.colors = coats[0].colors;
    const Coat beneath = coats[0];
    coats.clear();
    add_lowest(*layer.group, coat, beneath, coats);
  } else if (coat.uvs && layer.multiplies) {
    references_.warn("a texture that multiplies another is not drawn");
  } else if (coat.uvs || coat.colors) {
    const bool hides_all =
        coat.uvs && !coat.material->map(MapSlot::color)->texture->is_translucent();
    if (hides_all) coats.clear();
    coats.push_back(coat);
  }
}

void PropertyGroups::find_coats(const Properties& properties, const Coat& beneath,
                                std::vector<Coat>& coats) const {
  coats.clear();
  const auto found = groups_.find(properties.group);
  if (found == groups_.end()) {
    references_.warn(
        fmt::format("there is no group of properties {}: drawing without it", properties.group));
    return coats.push_back(beneath);
  }
  const Group& top = found->second;
  if (top.kind != Kind::layers) {
    return add_lowest(top, coat_of(top, properties.indices), beneath, coats);
  }
  for (std::size_t k = 0; k < top.layers.size(); ++k) {
    std::array<std::uint32_t, 3> indices = properties.indices;
    for (std::uint32_t& index : indices) {
      check_index(index, top.size);
      index = top.layer_indices[index * top.layers.size() + k];
    }
    const Layer& layer = top.layers[k];
    // Nothing multiplies a material: such a layer covers it.
    if (k == 1 && layer.multiplies && top.layers[0].group->kind == Kind::materials) coats.clear();
    if (coats.empty()) {
      add_lowest(*layer.group, coat_of(*layer.group, indices), beneath, coats);
    } else {
      add_layer(layer, coat_of(*layer.group, indices), coats);
    }
  }
}

}  // namespace pinhole
