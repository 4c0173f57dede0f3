#include <algorithm>

#include "base/text.hpp"
#include "io/scene/keys.hpp"
#include "io/scene/scene_file.hpp"
#include "io/scene/scene_layers.hpp"
#include "io/scene/scene_parts.hpp"

namespace pinhole {
namespace fs = std::filesystem;
namespace {

using Type = Json::Type;

void add_files(Json value, const ValueType& type, const fs::path& folder,
               std::vector<fs::path>& paths) {
  if (type.is_file && value.is(Type::string) &&
      std::ranges::count(type.choices, lower_case(value.string())) == 0) {
    paths.push_back(referenced_path(folder, value));
  }
  if (type.keys == nullptr) return;
  const KeyList& keys = type.keys();
  for (const Json entry : value) {
    if (value.is(Type::array)) {
      add_files(entry, type, folder, paths);
    } else if (const std::size_t key = keys.find(entry.key()); key < keys.keys().size()) {
      add_files(entry, keys.keys()[key].type, folder, paths);
    }
  }
}

/// Other programs' settings have `extends` or `panels` too, but not only among a scene's keys.
bool is_scene(const SceneLayers& scene) {
  bool has_only_known_keys = true;
  for (const SceneLayers::Layer& layer : scene.layers()) {
    if (layer.root.find("objects")) return true;
    for (const Json member : layer.root) {
      has_only_known_keys =
          has_only_known_keys && std::ranges::count(scene_keys().names(), member.key()) > 0;
      if (member.key() != "panels") continue;
      for (const Json panel : member) {
        if (panel.is(Type::object) && (panel.find("objects") || panel.find("rect"))) return true;
      }
    }
  }
  const Json root = scene.layers().front().root;
  const std::optional<Json> base = root.find("extends");
  const bool names_scene = base && base->is(Type::string) && has_extension(base->string(), ".json");
  return has_only_known_keys && (names_scene || root.find("panels"));
}

}  // namespace

std::optional<std::vector<fs::path>> scene_references(std::string_view json,
                                                      const fs::path& folder) {
  SceneLayers scene(json, folder);
  if (!scene.layers().front().root.is(Type::object)) return std::nullopt;
  try {
    scene.follow_extends();
  } catch (const Error&) {
    // Loading the scene reports it. The file at fault is still named by the layer before.
  }
  if (!is_scene(scene)) return std::nullopt;
  std::vector<fs::path> paths;
  for (const SceneLayers::Layer& layer : scene.layers()) {
    add_files(layer.root, {.keys = scene_keys}, layer.folder, paths);
  }
  std::ranges::sort(paths);
  paths.erase(std::unique(paths.begin(), paths.end()), paths.end());
  return paths;
}

}  // namespace pinhole
