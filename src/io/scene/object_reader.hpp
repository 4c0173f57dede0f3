#pragma once

#include <filesystem>
#include <map>

#include "io/scene/json.hpp"
#include "pinhole/scene.hpp"

namespace pinhole {

/// The file that a scene in `folder` means by `name`. Backslashes part folders too.
std::filesystem::path referenced_path(const std::filesystem::path& folder, std::string name);

/// Reads a scene's `meshes` and `objects`, loading each model and texture file once. It notes the
/// files and their warnings in the scene.
class ObjectReader {
 public:
  ObjectReader(Scene& scene, std::filesystem::path folder)
      : scene_(scene), folder_(std::move(folder)) {}

  void read_meshes(Json object);
  std::vector<Object> read_objects(Json list);

 private:
  Object read_object(Json json);
  void read_shape(Json json, Object& object);
  void read_style(Json json, Object& object);
  template <class Loaded, class Load>
  Loaded load_once(Json name, std::map<std::filesystem::path, Loaded>& loaded, const Load& load);

  Scene& scene_;
  std::filesystem::path folder_;
  std::map<std::string, MeshPtr> meshes_;
  std::map<std::filesystem::path, ModelPtr> models_;
  std::map<std::filesystem::path, TexturePtr> textures_;
};

}  // namespace pinhole
