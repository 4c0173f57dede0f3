#pragma once

#include <optional>
#include <string_view>
#include <tuple>

#include "model/material.hpp"
#include "pinhole/object.hpp"
#include "scene/values/formula.hpp"

// The table of style keys. The reader, the schema, the list of a scene's files and inheritance all
// follow it and the type of each member. A number or a texture of the Material needs no more.
namespace pinhole {

inline constexpr Range kShareRange{0, 1};
inline constexpr Range kStrengthRange{0, 1e6};

template <auto kSetting>
struct StyleKey {
  static constexpr auto kMember = kSetting;

  std::string_view name;
  std::string_view description;
  std::string_view fallback = {};  ///< The default as JSON, where there is just one.
  Range range = {};
  float Material::*number = nullptr;  ///< Which of the material's numbers it sets.
  /// The slot that a texture fills; for a number, that of the model's map which it replaces.
  std::optional<MapSlot> slot = {};
  bool is_physical = false;  ///< Whether it makes `physical` the default shading.
};

// clang-format off
inline constexpr std::tuple kStyleKeys{
    StyleKey<&Object::color>{"color", "Multiplies the mesh's own colours."},
    StyleKey<&Object::opacity>{"opacity", "Multiplies down the tree.", "1", kShareRange},
    StyleKey<&Object::texture>{"texture", "An image file. The mesh needs uvs.", {}, {}, nullptr, MapSlot::color},
    StyleKey<&Object::filter>{"filter", "How textures are read between texels.", R"("linear")"},
    StyleKey<&Object::wrap>{"wrap", "How textures are read beyond their edges.", R"("repeat")"},
    StyleKey<&Object::shading>{"shading", "How light acts on faces."},
    StyleKey<&Object::specular>{"specular", "The strength of a flat or smooth surface's highlight.", "0", kStrengthRange, &Material::specular},
    StyleKey<&Object::shininess>{"shininess", "The tightness of that highlight.", "32", kStrengthRange, &Material::shininess},
    StyleKey<&Object::metallic>{"metallic", "As in glTF.", "0", kShareRange, &Material::metallic, MapSlot::metallic, true},
    StyleKey<&Object::roughness>{"roughness", "As in glTF.", "0.5", kShareRange, &Material::roughness, MapSlot::roughness, true},
    StyleKey<&Object::clearcoat>{"clearcoat", "As in glTF.", "0", kShareRange, &Material::clearcoat, MapSlot::clearcoat, true},
    StyleKey<&Object::transmission>{"transmission", "As in glTF.", "0", kShareRange, &Material::transmission, MapSlot::transmission, true},
    StyleKey<&Object::normal_texture>{"normal_texture", "An image of normals in tangent space, as in glTF.", {}, {}, nullptr, MapSlot::normal, true},
    StyleKey<&Object::emissive>{"emissive", "A colour that is added."},
    StyleKey<&Object::cull>{"cull", "Which faces are left out.", R"("none")"},
    StyleKey<&Object::front_face>{"front_face", "Which way a front face's corners run.", R"("ccw")"},
    StyleKey<&Object::depth_test>{"depth_test", "Whether the later or the earlier wins at equal depth, or depth is ignored.", R"("less-equal")"},
    StyleKey<&Object::fill>{"fill", "Whether faces are painted.", "true"},
    StyleKey<&Object::stroke>{"stroke", "Draws edges and lines."},
    StyleKey<&Object::points>{"points", "Marks the vertices."},
};
// clang-format on

template <class Visit>
void for_each_style_key(const Visit& visit) {
  std::apply([&](const auto&... key) { (visit(key), ...); }, kStyleKeys);
}

/// The type of a style key's values.
template <auto kSetting>
using StyleValue = std::remove_cvref_t<decltype(*(std::declval<Object>().*kSetting).get())>;

}  // namespace pinhole
