#include "io/models/mtl_reader.hpp"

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

/// Reads a map's options into `map`, and returns the file name after them.
std::string read_map(TextCursor& cursor, Material& material, MapSlot slot) {
  constexpr std::array<std::string_view, 10> kOneWordOptions{
      "-blendu",     "-blendv",  "-bm",     "-boost", "-cc",
      "-colorspace", "-imfchan", "-texres", "-type",  "-mm"};
  TextureMap settings;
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
  const std::string_view name = cursor.name();
  if (!name.empty()) material.maps[slot] = settings;
  return std::string(name);
}

/// Reads statements up to the next `newmtl`.
MtlMaterial read_definition(TextCursor& cursor) {
  MtlMaterial result;
  Material& material = result.material;
  std::optional<double> dissolve;
  std::optional<Color> emissive;
  double transparency = 0;
  double strength = 0;
  double exponent = material.shininess;
  for (; !cursor.at_end() && !is_keyword(TextCursor(cursor).word(), "newmtl");
       cursor.next_statement()) {
    const std::string key = lower_case(cursor.word());
    const std::string form = lower_case(TextCursor(cursor).word());
    if (form == "xyz" || form == "-halo") cursor.word();
    if (form == "spectral") continue;
    if (key == "kd") material.color = read_color(cursor);
    if (key == "ke") emissive = read_color(cursor);
    if (key == "ns") exponent = cursor.finite_number();
    if (key == "d") dissolve = cursor.finite_number();
    if (key == "tr") transparency = cursor.finite_number();
    if (key == "map_kd") result.texture_name = read_map(cursor, material, MapSlot::color);
    if (key == "map_ke")
      result.emissive_texture_name = read_map(cursor, material, MapSlot::emissive);
    if (key == "ks") {
      const Color specular = read_color(cursor);
      strength = std::max({specular.r, specular.g, specular.b});
    }
  }

  // Exporters write black beside a texture that replaces the colour, and `Tr 1` for opaque.
  if (material.maps.contains(MapSlot::color) && material.color == kBlack) material.color.reset();
  if (material.maps.contains(MapSlot::emissive) && emissive.value_or(kBlack) == kBlack)
    emissive = kWhite;
  const float alpha = unit_clamped(dissolve.value_or(transparency < 1 ? 1 - transparency : 1));
  if (alpha < 1) {
    Color color =
        material.color.value_or(material.maps.contains(MapSlot::color) ? kWhite : kUnstatedColor);
    color.a = alpha;
    material.color = color;
  }
  material.emissive = linear_channels(emissive.value_or(kBlack));
  set_phong_highlight(material, strength, exponent);
  return result;
}

}  // namespace

std::map<std::string, MtlMaterial> read_mtl(std::span<const std::uint8_t> bytes) {
  std::map<std::string, MtlMaterial> materials;
  TextCursor cursor(model_text(bytes));
  while (!cursor.at_end()) {
    const bool is_definition = is_keyword(cursor.word(), "newmtl");
    const std::string name(cursor.name());
    cursor.next_line();
    if (is_definition) materials.insert_or_assign(name, read_definition(cursor));
  }
  return materials;
}

}  // namespace pinhole
