#pragma once

#include <filesystem>
#include <map>

#include "io/models/shared_loads.hpp"
#include "io/scene/json.hpp"
#include "pinhole/scene.hpp"

namespace pinhole {

/// The file that a scene in `folder` means by `name`. Backslashes count as slashes.
std::filesystem::path referenced_path(const std::filesystem::path& folder, Json name);

/// What a scene's values refer to by name: files, each loaded once, and meshes. It notes the files
/// and their warnings in the scene.
class SceneParts {
 public:
  SceneParts(Scene& scene, const LoadOptions& options) : scene_(scene), options_(options) {}

  ModelPtr model(Json name);
  TexturePtr texture(Json name);
  EnvironmentPtr environment(Json name);
  /// One of `meshes`, or the name of a built-in one.
  ObjectShape mesh(Json name) const;

  std::filesystem::path folder;  ///< Of the file that is being read.
  std::map<std::string, ObjectShape> meshes;
  bool is_in_screen_space = false;

 private:
  template <class Loaded, class Load>
  Loaded load_once(Json name, std::map<std::filesystem::path, Loaded>& loaded, const Load& load);

  Scene& scene_;
  const LoadOptions& options_;
  std::shared_ptr<SharedLoads> shared_ = std::make_shared<SharedLoads>();
  std::map<std::filesystem::path, ModelPtr> models_;
  std::map<std::filesystem::path, TexturePtr> textures_;
  std::map<std::filesystem::path, EnvironmentPtr> environments_;
};

}  // namespace pinhole
