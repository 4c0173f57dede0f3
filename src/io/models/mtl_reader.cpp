#include "io/models/mtl_reader.hpp"

#include "core/fail.hpp"
#include "io/models/conventions.hpp"
#include "io/models/face_batch.hpp"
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
  if (!cursor.at_line_end())
    channels = {channels.r, cursor.finite_number(), cursor.finite_number()};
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
std::string read_map(TextCursor& cursor, std::optional<TextureMap>& map) {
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
  if (!name.empty()) map = settings;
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
    if (key == "map_kd") result.texture_name = read_map(cursor, material.texture);
    if (key == "map_ke") result.emissive_texture_name = read_map(cursor, material.emissive_texture);
    if (key == "ks") {
      const Color specular = read_color(cursor);
      strength = std::max({specular.r, specular.g, specular.b});
    }
  }

  // Exporters write black beside a texture that replaces the colour, and `Tr 1` for opaque.
  if (material.texture && material.color == kBlack) material.color.reset();
  if (material.emissive_texture && emissive.value_or(kBlack) == kBlack) emissive = kWhite;
  const float alpha = unit_clamped(dissolve.value_or(transparency < 1 ? 1 - transparency : 1));
  if (alpha < 1) {
    Color color = material.color.value_or(material.texture ? kWhite : kUnstatedColor);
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

void MaterialLibrary::add_libraries(std::string_view names) {
  const auto report_missing = [&](std::string_view name) {
    references_.warn(
        fmt::format("material library {} was not found: drawing without it", excerpt(name)));
    lacks_library_ = true;
  };
  if (const auto path = references_.find(names)) return add_library(*path);
  std::vector<std::string_view> words;
  for (TextCursor cursor(names); !cursor.at_line_end();) words.push_back(cursor.word());
  const auto is_found = [&](std::string_view word) { return references_.find(word).has_value(); };
  if (!words.empty() && std::ranges::none_of(words, is_found)) return report_missing(names);
  for (const std::string_view word : words) {
    if (const auto path = references_.find(word)) {
      add_library(*path);
    } else {
      report_missing(word);
    }
  }
}

void MaterialLibrary::add_library(const std::filesystem::path& path) {
  if (!libraries_.insert(path).second) return;
  const Bytes bytes = references_.read(path);
  try {
    for (auto& [name, definition] : read_mtl(bytes)) {
      entries_.try_emplace(name, Entry{std::move(definition), path.parent_path()});
      names_by_lower_case_.try_emplace(lower_case(name), name);
    }
  } catch (const Error& error) {
    fail("{}: {}", path.string(), error.what());
  }
}

int MaterialLibrary::use(std::string_view name) {
  const auto [known, is_new] = indices_.try_emplace(std::string(name), kNoMaterial);
  if (!is_new) return known->second;
  const std::string lower = lower_case(name);
  auto entry = entries_.find(known->first);
  if (entry == entries_.end() && names_by_lower_case_.contains(lower)) {
    entry = entries_.find(names_by_lower_case_[lower]);
  }
  if (entry == entries_.end()) {
    const bool means_none = lower.empty() || lower == "(null)" || lower == "none";
    if (!means_none && !lacks_library_) {
      references_.warn(fmt::format("material {} was not found: drawing without it", excerpt(name)));
    }
    return kNoMaterial;
  }

  const auto& [definition, folder] = entry->second;
  Material& material = *used_.emplace_back(std::make_shared<Material>(definition.material));
  if (material.texture) {
    references_.want_texture_file({&material, &Material::texture}, definition.texture_name, folder);
  }
  if (material.emissive_texture) {
    references_.want_texture_file({&material, &Material::emissive_texture},
                                  definition.emissive_texture_name, folder);
  }
  return known->second = static_cast<int>(used_.size()) - 1;
}

const std::vector<std::shared_ptr<Material>>& MaterialLibrary::load_used() {
  references_.load_textures();
  return used_;
}

}  // namespace pinhole
