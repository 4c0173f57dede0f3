#include "io/scene/scene_layers.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "io/scene/scene_file.hpp"
#include "io/scene/scene_parts.hpp"

namespace pinhole {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t kMostExtended = 32;

void check_is_object(Json root) {
  if (!root.is(Json::Type::object)) {
    root.fail("a scene is an object in {{ }}, not {}", root.description());
  }
}

}  // namespace

SceneLayers::SceneLayers(std::string_view json, const fs::path& folder) {
  if (json.size() > kMaxSceneBytes) fail("a scene holds at most {} bytes", kMaxSceneBytes);
  add(json, folder, {});
}

void SceneLayers::add(std::string_view json, const fs::path& folder, const fs::path& file) {
  const Json root = documents_.emplace_back(json).root();
  if (!file.empty()) check_is_object(root);
  layers_.push_back({root, folder, file});
}

void SceneLayers::follow_extends() {
  check_is_object(layers_.front().root);
  std::uint64_t room = kMaxSceneBytes;
  while (const std::optional<Json> name = layers_.back().root.find("extends")) {
    const Layer last = layers_.back();
    within(last, [&] {
      const fs::path file = referenced_path(last.folder, *name);
      if (std::ranges::count(files_, real_path(file), real_path) > 0) {
        name->fail("a cycle: {} comes to extend itself", file.string());
      }
      if (files_.size() == kMostExtended) {
        name->fail("a scene extends at most {} others in a row", kMostExtended);
      }
      files_.push_back(file);
      naming(*name, [&] {
        const Bytes& text = texts_.emplace_back(read_file(file, room));
        room -= text.size();
        naming(file.string(), [&] { add(as_text(text), file.parent_path(), file); });
      });
    });
  }
}

void SceneLayers::within(const Layer& layer, const std::function<void()>& work) {
  return layer.file.empty() ? work() : naming("in " + layer.file.string(), work);
}

bool SceneLayers::decides(const Layer& layer, std::string_view key) const {
  const auto first = std::ranges::find_if(
      layers_, [&](const Layer& any) { return any.root.find(key).has_value(); });
  return first != layers_.end() && &*first == &layer;
}

}  // namespace pinhole
