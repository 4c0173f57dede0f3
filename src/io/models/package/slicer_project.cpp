#include "io/models/package/slicer_project.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "io/models/package/values.hpp"
#include "io/scene/json.hpp"

namespace pinhole {
namespace {

constexpr std::uint32_t kMostFilaments = 256;
/// What a byte of settings may grow to once it is parsed.
constexpr std::size_t kSettingsGrowth = 32;

/// The volume types of PrusaSlicer and of Bambu Studio, and the switches of Cura.
std::string_view role_named(std::string_view word) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 12> kRoles{
      {{"NegativeVolume", "negative volume"},
       {"negative_part", "negative volume"},
       {"ParameterModifier", "modifier"},
       {"modifier_part", "modifier"},
       {"modifier", "modifier"},
       {"cutting_mesh", "modifier"},
       {"infill_mesh", "modifier"},
       {"SupportBlocker", "support blocker"},
       {"support_blocker", "support blocker"},
       {"anti_overhang_mesh", "support blocker"},
       {"SupportEnforcer", "support enforcer"},
       {"support_enforcer", "support enforcer"}}};
  for (const auto& [name, role] : kRoles) {
    if (word == name) return role;
  }
  return {};
}

std::optional<Rgba8> filament_color(std::string_view text) {
  std::optional<Rgba8> color = try_color(text);
  if (color) color->a = 255;
  return color;
}

/// Of the first line that reads `key = value`, also behind a semicolon.
std::string_view setting(std::string_view text, std::string_view key) {
  for (std::string_view line : split_at(text, "\n")) {
    line = without_blanks(line);
    if (line.starts_with(';')) line.remove_prefix(1);
    const std::size_t equals = line.find('=');
    if (equals != std::string_view::npos && without_blanks(line.substr(0, equals)) == key) {
      return without_blanks(line.substr(equals + 1));
    }
  }
  return {};
}

void read_metadata(XmlNode node, SlicerVolume& volume) {
  for (const XmlNode entry : children_of(node, "metadata")) {
    volume.set(attribute_of(entry, "key"), attribute_of(entry, "value"));
  }
}

void read_objects(XmlNode config, SlicerProject& project) {
  for (const XmlNode node : children_of(config, "object")) {
    SlicerObject& object = project.objects[to_index(attribute_of(node, "id"), "an object's id")];
    read_metadata(node, object.whole);
    for (const XmlNode piece : node) {
      if (name_of(piece) != "volume" && name_of(piece) != "part") continue;
      SlicerVolume& volume = object.volumes.emplace_back();
      volume.set("volume_type", attribute_of(piece, "subtype"));
      read_metadata(piece, volume);
      if (attribute_of(piece, "firstid").empty()) {
        volume.component = to_index(attribute_of(piece, "id"), "a part's id");
      } else {
        volume.first_triangle = to_index(attribute_of(piece, "firstid"), "firstid");
        volume.end_triangle = std::size_t{to_index(attribute_of(piece, "lastid"), "lastid")} + 1;
      }
    }
    // A part that is its object's only one need not be a component.
    if (object.volumes.size() == 1 && object.volumes[0].filament != 0) {
      object.whole.filament = object.volumes[0].filament;
    }
  }
}

Filaments read_bambu_filaments(std::string_view text, References& references) {
  std::optional<JsonDocument> settings;
  try {
    settings.emplace(text);
  } catch (const Error&) {
    references.warn("the slicer's settings are not JSON: drawing without filament colours");
  }
  if (!settings || !settings->root().is(Json::Type::object)) return {};
  const std::optional<Json> colors = settings->root().find("filament_colour");
  if (!colors) return {};
  if (colors->is(Json::Type::string)) return {.colors = {filament_color(colors->string())}};
  Filaments filaments;
  for (const Json color : *colors) {
    filaments.colors.push_back(filament_color(color.is(Json::Type::string) ? color.string() : ""));
  }
  return filaments;
}

/// Each extruder lists its profiles. The id of its material starts with the name of a file.
Filaments read_cura_filaments(const ZipArchive& archive, References& references) {
  constexpr std::string_view kFolder = "cura/";
  constexpr std::string_view kMaterial = ".xml.fdm_material";
  std::map<std::string, std::optional<Rgba8>> materials;
  std::vector<std::string> extruders;
  for (const std::string& name : archive.names()) {
    if (!name.starts_with(kFolder)) continue;
    if (name.ends_with(".extruder.cfg")) extruders.push_back(name);
    if (!name.ends_with(kMaterial) || materials.size() == kMostFilaments) continue;
    const Bytes bytes = archive.unpack(name).value_or(Bytes());
    const std::string id = name.substr(0, name.size() - kMaterial.size()).substr(kFolder.size());
    materials[id] = naming(name, [&] {
      const XmlFile file(bytes, references);
      return filament_color(child_of(child_of(file.root(), "metadata"), "color_code").text().get());
    });
  }
  Filaments filaments;
  for (const std::string& name : extruders) {
    const Bytes bytes = archive.unpack(name).value_or(Bytes());
    references.count_unpacked(bytes.size() * kSettingsGrowth);
    const std::string text = lower_case(as_text(bytes));
    const double position = try_number(setting(text, "position")).value_or(-1);
    if (position < 0 || position >= kMostFilaments) continue;
    const auto index = static_cast<std::size_t>(position);
    filaments.colors.resize(std::max(filaments.colors.size(), index + 1));
    // The material is the fourth profile, or the fifth since there are intents. Of ids that start
    // alike, the longest comes last.
    for (const std::string_view profile : {setting(text, "3"), setting(text, "4")}) {
      for (const auto& [id, color] : materials) {
        if (profile.starts_with(id)) filaments.colors[index] = color;
      }
    }
  }
  return filaments;
}

/// Of a list of custom G-code, or of objects' height ranges, in PrusaSlicer's or Bambu's words.
bool changes_filament(XmlNode node) {
  const std::string_view type = attribute_of(node, "type");
  // 0 is a change of colour and 2 one of tool. Early versions give only the G-code.
  if (name_of(node) == "code" || name_of(node) == "layer") {
    return type == "0" || type == "2" || (type.empty() && attribute_of(node, "gcode") == "M600");
  }
  return attribute_of(node, "opt_key") == "extruder" && node.text().as_int() > 0;
}

void warn_of_colors_by_height(const ZipArchive& archive, References& references) {
  for (const char* name :
       {"Metadata/custom_gcode_per_layer.xml", "Metadata/layer_config_ranges.xml",
        "Metadata/Prusa_Slicer_custom_gcode_per_print_z.xml",
        "Metadata/Prusa_Slicer_layer_config_ranges.xml"}) {
    const std::optional<Bytes> bytes = archive.unpack(name);
    if (!bytes || bytes->empty()) continue;
    naming(name, [&] {
      const XmlFile file(*bytes, references);
      if (!file.root().parent().find_node(changes_filament).empty()) {
        references.warn("the slicer's changes of colour by height are not drawn");
      }
    });
  }
}

}  // namespace

void SlicerVolume::set(std::string_view key, std::string_view value) {
  value = without_blanks(value);
  if (key == "name") {
    name = value;
  } else if (key == "extruder" || key == "extruder_nr") {
    const double number = try_number(value).value_or(-1) + (key == "extruder_nr" ? 1 : 0);
    filament = static_cast<std::uint32_t>(std::clamp<double>(number, 0, kMostFilaments));
  } else if (key == "volume_type") {
    role = role_named(value);
  } else if (role.empty() && (value == "1" || lower_case(value) == "true")) {
    role = role_named(key);
  }
}

bool SlicerVolume::is_drawn(References& references) const {
  if (role.empty()) return true;
  const std::string message =
      fmt::format("the slicer's {}{} is left out", role, name.empty() ? "" : " " + in_quotes(name));
  if (role.starts_with("negative")) {
    references.warn(message + ", and cuts nothing");
  } else if (role == "modifier" && filament != 0) {
    references.warn(message + ", and colours nothing");
  } else {
    references.note(message);
  }
  return false;
}

Filaments read_prusa_filaments(std::string_view settings) {
  Filaments filaments;
  // An extruder's colour, where it has one, is shown in place of its filament's.
  for (const std::string_view key : {"filament_colour", "extruder_colour"}) {
    const std::vector<std::string_view> entries = split_at(setting(settings, key), ";");
    for (std::size_t k = 0; k < entries.size(); ++k) {
      std::string entry(entries[k]);
      std::erase(entry, '"');
      const std::optional<Rgba8> color = filament_color(entry);
      if (!color) continue;
      filaments.colors.resize(std::max(filaments.colors.size(), k + 1));
      filaments.colors[k] = color;
    }
  }
  return filaments;
}

SlicerProject read_slicer_project(const ZipArchive& archive, References& references) {
  SlicerProject project;
  for (const char* name : {"Metadata/model_settings.config", "Metadata/Slic3r_PE_model.config"}) {
    const std::optional<Bytes> bytes = archive.unpack(name);
    if (!bytes || !project.objects.empty()) continue;
    naming(name, [&] { read_objects(XmlFile(*bytes, references).root(), project); });
  }
  warn_of_colors_by_height(archive, references);
  if (const auto bambu = archive.unpack("Metadata/project_settings.config")) {
    references.count_unpacked(bambu->size() * kSettingsGrowth);
    project.filaments = read_bambu_filaments(as_text(*bambu), references);
  } else if (const auto prusa = archive.unpack("Metadata/Slic3r_PE.config")) {
    references.count_unpacked(prusa->size() * kSettingsGrowth);
    project.filaments = read_prusa_filaments(as_text(*prusa));
  } else {
    project.filaments = read_cura_filaments(archive, references);
  }
  return project;
}

}  // namespace pinhole
