#include "io/models/mtl_reader.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <optional>

#include "base/text.hpp"
#include "image/linear_light.hpp"
#include "io/models/conventions.hpp"
#include "io/models/text_cursor.hpp"

namespace pinhole {
namespace {

bool next_is_number(TextCursor cursor) {
  std::string_view word = cursor.word();
  if (word.starts_with('+')) word.remove_prefix(1);
  double value = 0;
  const char* const end = word.data() + word.size();
  return !word.empty() && fast_float::from_chars(word.data(), end, value).ptr == end;
}

/// One number stands for all three channels.
Color read_color(TextCursor& cursor) {
  glm::dvec3 channels(cursor.finite_number());
  if (!cursor.at_line_end()) {
    channels = {channels.r, cursor.finite_number(), cursor.finite_number()};
  }
  return {unit_clamped(channels.r), unit_clamped(channels.g), unit_clamped(channels.b)};
}

/// Up to three numbers, of which a 2D texture uses two.
glm::vec2 read_uv_option(TextCursor& cursor, float unset) {
  glm::vec3 values(cursor.finite_number(), unset, unset);
  for (int k = 1; k < 3 && next_is_number(cursor); ++k) {
    values[k] = static_cast<float>(cursor.finite_number());
  }
  return values;
}

struct MapStatement {
  TextureMap settings;
  double bump_scale = 1;
  std::string file_name;
};

MapStatement read_map(TextCursor& cursor) {
  constexpr std::array<std::string_view, 9> kOneWordOptions{
      "-blendu", "-blendv", "-boost", "-cc", "-colorspace", "-imfchan", "-texres", "-type", "-mm"};
  MapStatement map;
  TextureMap& settings = map.settings;
  glm::vec2 scale{1};
  glm::vec2 offset{0};
  for (;;) {
    TextCursor ahead = cursor;
    const std::string option = lower_case(ahead.word());
    if (option == "-s") {
      scale = read_uv_option(ahead, 1);
    } else if (option == "-o") {
      offset = read_uv_option(ahead, 0);
    } else if (option == "-t") {
      read_uv_option(ahead, 0);
    } else if (option == "-bm") {
      map.bump_scale = ahead.finite_number();
    } else if (option == "-clamp") {
      settings.wrap_u = settings.wrap_v =
          is_keyword(ahead.word(), "on") ? Wrap::clamp : Wrap::repeat;
    } else if (std::ranges::count(kOneWordOptions, option) > 0) {
      ahead.word();
      if (option == "-mm" && next_is_number(ahead)) ahead.word();
    } else {
      break;
    }
    cursor = ahead;
  }
  // The options act on UVs that count from the bottom, and ours count from the top.
  settings.texture_from_uv = {scale.x, 0, 0, scale.y, offset.x, 1 - scale.y - offset.y};
  map.file_name = cursor.name();
  return map;
}

/// The statements of one material, by their keywords in lower case.
class Definition {
 public:
  /// Blender gives `Ns`, `map_Ns` and `refl` meanings of its own.
  explicit Definition(bool is_from_blender) : is_from_blender_(is_from_blender) {}

  void read_statement(TextCursor cursor) {
    const std::string key = lower_case(cursor.word());
    const std::string form = lower_case(TextCursor(cursor).word());
    if (form == "xyz" || form == "-halo") cursor.word();
    if (form == "spectral") return;
    if (key == "illum") is_refracting_ = form == "6" || form == "7";
    const auto is_one_of = [&](auto... words) { return ((key == words) || ...); };
    if (is_one_of("kd", "ks", "ke")) {
      colors_[key] = read_color(cursor);
    } else if (is_one_of("ns", "d", "tr", "pr", "pm", "ps", "pc", "pcr", "aniso", "anisor")) {
      numbers_[key] = cursor.finite_number();
    } else if (key.starts_with("map_") || is_one_of("bump", "norm", "disp", "decal", "refl")) {
      MapStatement map = read_map(cursor);
      if (!map.file_name.empty()) maps_[key] = std::move(map);
    }
  }

  MtlMaterial finish() && {
    set_color();
    set_emission();
    set_surface();
    // Exporters disagree on what `Tf` then means, and most give such glass a `d` as well.
    if (is_refracting_ && material_.color.value_or(kWhite).a == 1) {
      result_.warnings.emplace_back("MTL's refraction (illum 6 or 7) is not drawn; give it a 'd'");
    }
    // Ambient maps repeat the colour map or shade an ambient light that is not drawn.
    maps_.erase("map_ka");
    for (const auto& [key, map] : maps_) {
      result_.warnings.push_back(fmt::format("MTL's {} is not drawn", in_quotes(key)));
    }
    return std::move(result_);
  }

 private:
  template <class Value>
  static std::optional<Value> find(const std::map<std::string, Value>& values, const char* key) {
    const auto found = values.find(key);
    return found == values.end() ? std::nullopt : std::optional(found->second);
  }

  /// Uses the first of `keys` that is there, and lets the others go.
  std::optional<MapStatement> take_map(std::initializer_list<const char*> keys, MapSlot slot,
                                       TextureUse use = TextureUse::map) {
    std::optional<MapStatement> map;
    for (const char* key : keys) {
      if (!map) map = find(maps_, key);
      maps_.erase(key);
    }
    if (!map) return {};
    material_.maps.try_emplace(slot, map->settings);
    result_.images.push_back({slot, use, map->file_name});
    return map;
  }

  /// A map takes the place of the number.
  void set_factor(float& factor, const char* key, std::initializer_list<const char*> map_keys,
                  MapSlot slot) {
    if (const auto number = find(numbers_, key)) factor = unit_clamped(*number);
    if (take_map(map_keys, slot)) factor = 1;
  }

  void set_color() {
    material_.color = find(colors_, "kd");
    const auto colors = take_map({"map_kd"}, MapSlot::color);
    const auto cover = take_map({"map_d", "map_opacity"}, MapSlot::color, TextureUse::opacity);
    if (colors && cover && colors->settings.texture_from_uv != cover->settings.texture_from_uv) {
      result_.warnings.emplace_back("map_d is drawn with the scale and offset of map_Kd");
    }
    // Exporters write black and `d 0` beside textures that replace them, and `Tr 1` for opaque.
    if (colors && material_.color == kBlack) material_.color.reset();
    const double transparency = find(numbers_, "tr").value_or(0);
    float alpha =
        unit_clamped(find(numbers_, "d").value_or(transparency < 1 ? 1 - transparency : 1));
    if (cover && alpha == 0) alpha = 1;
    if (alpha == 1 && (colors || !cover)) return;
    Color color = material_.color.value_or(colors ? kWhite : kUnstatedColor);
    color.a = alpha;
    material_.color = color;
  }

  void set_emission() {
    Color emissive = find(colors_, "ke").value_or(kBlack);
    if (take_map({"map_ke"}, MapSlot::emissive) && emissive == kBlack) emissive = kWhite;
    material_.emissive = linear_channels(emissive);
  }

  void set_surface() {
    const Color specular = find(colors_, "ks").value_or(kBlack);
    const std::optional<double> exponent = find(numbers_, "ns");
    set_phong_highlight(material_, std::max({specular.r, specular.g, specular.b}),
                        exponent.value_or(material_.shininess));
    if (is_from_blender_ && exponent) {
      material_.roughness = 1 - std::sqrt(unit_clamped(*exponent / 1000));
    }
    const char* const roughness_map = is_from_blender_ ? "map_ns" : "";
    set_factor(material_.roughness, "pr", {"map_pr", roughness_map}, MapSlot::roughness);
    set_factor(material_.metallic, "pm",
               {"map_pm", is_from_blender_ ? "refl" : "", is_from_blender_ ? "map_refl" : ""},
               MapSlot::metallic);
    const bool is_pbr = numbers_.contains("pr") || material_.maps.contains(MapSlot::roughness);
    if (take_map({"map_ks"}, MapSlot::specular_color) || (is_pbr && !colors_.contains("ks"))) {
      material_.specular_weight = 1;
    }

    float sheen = 0;
    set_factor(sheen, "ps", {"map_ps"}, MapSlot::sheen_color);
    material_.sheen_color = glm::vec3(sheen);
    if (sheen > 0) material_.sheen_roughness = 0.5F;
    set_factor(material_.clearcoat, "pc", {"map_pc"}, MapSlot::clearcoat);
    set_factor(material_.clearcoat_roughness, "pcr", {"map_pcr"}, MapSlot::clearcoat_roughness);
    material_.anisotropy = unit_clamped(find(numbers_, "aniso").value_or(0));
    material_.anisotropy_rotation =
        unit_clamped(find(numbers_, "anisor").value_or(0)) * 2 * std::numbers::pi_v<float>;

    constexpr double kSteepest = 10;
    if (const auto bump = take_map({"norm", "map_kn", "map_normal", "map_bump", "bump"},
                                   MapSlot::normal, TextureUse::bump)) {
      material_.normal_scale =
          static_cast<float>(std::clamp(bump->bump_scale, -kSteepest, kSteepest));
    }
  }

  bool is_from_blender_;
  bool is_refracting_ = false;
  std::map<std::string, Color> colors_;
  std::map<std::string, double> numbers_;
  std::map<std::string, MapStatement> maps_;
  MtlMaterial result_;
  Material& material_ = result_.material;
};

}  // namespace

MtlFile read_mtl(std::span<const std::uint8_t> bytes) {
  // Finding a fault's line walks the whole file, so past this many the load fails.
  constexpr std::size_t kMostFaults = 100;
  const std::string_view text = model_text(bytes);
  const bool is_from_blender = text.starts_with("# Blender");
  MtlFile file;
  TextCursor cursor(text);
  while (!cursor.at_end()) {
    const bool is_definition = is_keyword(cursor.word(), "newmtl");
    const std::string name(cursor.name());
    cursor.next_line();
    if (!is_definition) continue;
    Definition definition(is_from_blender);
    for (; !cursor.at_end() && !is_keyword(TextCursor(cursor).word(), "newmtl");
         cursor.next_statement()) {
      try {
        definition.read_statement(cursor);
      } catch (const Error& error) {
        if (file.faults.size() == kMostFaults) throw;
        file.faults.emplace_back(error.what());
      }
    }
    file.materials.insert_or_assign(name, std::move(definition).finish());
  }
  return file;
}

}  // namespace pinhole
