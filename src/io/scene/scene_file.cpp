#include "io/scene/scene_file.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "io/models/model_file.hpp"
#include "io/scene/object_reader.hpp"
#include "io/scene/transform_reader.hpp"
#include "io/scene/value_reader.hpp"
#include "os/file.hpp"

namespace pinhole {
namespace fs = std::filesystem;
namespace {

using Type = Json::Type;

constexpr int kFormatVersion = 1;

/// A key that the camera would ignore is an error, like one that is unknown.
void check_camera_keys(Json json, Camera::Type type) {
  const auto refuse = [&](std::initializer_list<std::string_view> keys, std::string_view reason) {
    for (const std::string_view key : keys) {
      if (const auto member = json.find(key)) member->fail("{}", reason);
    }
  };
  if (type != Camera::Type::perspective) refuse({"fov"}, "only a perspective camera has this key");
  if (type != Camera::Type::orthographic) {
    refuse({"height"}, "only an orthographic camera has this key");
  }
  if (type != Camera::Type::matrix) {
    refuse({"projection", "view"}, "only a matrix camera has this key");
  }
  if (type == Camera::Type::pixels || type == Camera::Type::matrix) {
    refuse({"eye", "target", "up", "near", "far", "azimuth", "elevation", "zoom"},
           "only a perspective or orthographic camera has this key");
  }
  if (json.find("eye")) refuse({"azimuth", "elevation"}, "has no effect with 'eye'; remove one");
}

Camera read_camera(Json json) {
  json.object({"type", "fov", "height", "eye", "target", "up", "near", "far", "azimuth",
               "elevation", "zoom", "projection", "view"});
  Camera camera;
  if (const auto type = json.find("type")) {
    camera.type =
        read_choice<Camera::Type>(*type, {"perspective", "orthographic", "pixels", "matrix"});
  }
  check_camera_keys(json, camera.type);
  read_member(json, "fov", camera.fov, read_number);
  read_member(json, "height", camera.height, read_number);
  read_member(json, "eye", camera.eye, read_vector);
  read_member(json, "target", camera.target, read_vector);
  read_member(json, "up", camera.up, read_vector);
  read_member(json, "near", camera.near, read_number);
  read_member(json, "far", camera.far, read_number);
  read_member(json, "azimuth", camera.azimuth, read_number);
  read_member(json, "elevation", camera.elevation, read_number);
  read_member(json, "zoom", camera.zoom, read_number);
  read_member(json, "projection", camera.projection, read_transform);
  read_member(json, "view", camera.view, read_transform);
  return camera;
}

Light read_light(Json json) {
  json.object({"ambient", "direction", "position", "intensity", "space", "color"});
  const auto has = [&](std::string_view key) { return json.find(key) ? 1 : 0; };
  if (has("ambient") + has("direction") + has("position") != 1) {
    json.fail("a light needs exactly one of 'ambient', 'direction' and 'position'");
  }
  if (has("ambient") + has("intensity") > 1 || has("ambient") + has("space") > 1) {
    json.fail("an ambient light takes no 'intensity' or 'space'");
  }
  Light light;
  if (has("direction") > 0) light.kind = Light::Kind::direction;
  if (has("position") > 0) light.kind = Light::Kind::position;
  read_member(json, "direction", light.vector, read_vector);
  read_member(json, "position", light.vector, read_vector);
  read_member(json, "ambient", light.intensity, read_number);
  read_member(json, "intensity", light.intensity, read_number);
  read_member(json, "color", light.color, read_paint);
  if (const auto space = json.find("space")) {
    light.space = read_choice<Light::Space>(*space, {"world", "camera"});
  }
  return light;
}

void read_picture(Json json, Scene& scene) {
  if (const auto size = json.find("size")) {
    scene.size.width = static_cast<int>(size->array(2, 2)[0].integer(1, kMaxImageSide));
    scene.size.height = static_cast<int>((*size)[1].integer(1, kMaxImageSide));
  }
  if (const auto samples = json.find("samples")) {
    const double count = samples->number();
    if (count != 1 && count != 4 && count != 16) samples->fail("must be 1, 4 or 16, not {}", count);
    scene.samples = static_cast<int>(count);
  }
  if (const auto renderer = json.find("renderer")) {
    scene.renderer = read_choice<RendererKind>(*renderer, {"pipeline", "canvas"});
  }
  read_member(json, "background", scene.background, read_paint);
}

Scene read_scene(Json json, const fs::path& folder) {
  if (!json.is(Type::object)) {
    json.fail("a scene is an object in {{ }}, not {}", json.description());
  }
  // A newer file may hold keys that are unknown here, so the version comes first.
  if (const auto version = json.find("version");
      version && version->integer(1, INT32_MAX) > kFormatVersion) {
    version->fail("the scene was made for a newer pinhole; this one reads version {}",
                  kFormatVersion);
  }
  json.check_keys_are_unique();
  json.object({"$schema", "version", "size", "background", "samples", "renderer", "params",
               "camera", "lights", "meshes", "objects", "animation"});

  Scene scene;
  read_picture(json, scene);
  read_member(json, "camera", scene.camera, read_camera);
  if (const auto params = json.find("params")) {
    for (const Json param : params->expect(Type::object)) {
      scene.params[param.key()] = param.number();
    }
  }
  if (const auto animation = json.find("animation")) {
    const auto plain = [](Json value) { return value.number(); };
    read_member(animation->object({"fps", "duration"}), "fps", scene.fps, plain);
    read_member(*animation, "duration", scene.duration, plain);
  }
  if (const auto lights = json.find("lights")) {
    std::vector<Light>& list = scene.lights.emplace();
    for (const Json light : lights->array()) list.push_back(read_light(light));
  }
  ObjectReader reader(scene, folder);
  if (const auto meshes = json.find("meshes")) reader.read_meshes(*meshes);
  if (const auto objects = json.find("objects")) scene.objects = reader.read_objects(*objects);
  return scene;
}

Scene scene_of_model(const fs::path& path) {
  const ModelPtr model = std::make_shared<Model>(load_model(path));
  Scene scene{.files = model->files, .warnings = model->warnings};
  scene.camera.up = {};
  scene.camera.up.at(static_cast<int>(model->up)) = 1;
  Object& object = scene.objects.emplace_back(Object{path.filename().string(), model});
  if (!model->clips.empty()) {
    object.clip = std::ranges::count(model->clips, "all", &ModelClip::name) > 0 ? "all" : "0";
  }
  return scene;
}

void add_references(Json objects, const fs::path& folder, std::vector<fs::path>& paths) {
  if (!objects.is(Type::array)) return;
  for (const Json object : objects) {
    if (!object.is(Type::object)) continue;
    for (const Json member : object) {
      if (member.key() == "children") add_references(member, folder, paths);
      if ((member.key() == "model" || member.key() == "texture") && member.is(Type::string)) {
        paths.push_back(referenced_path(folder, member.string()));
      }
    }
  }
}

}  // namespace

Scene parse_scene(std::string_view json, const fs::path& folder, const LoadOptions&) {
  if (json.size() > kMaxSceneBytes) fail("a scene holds at most {} bytes", kMaxSceneBytes);
  return read_scene(JsonDocument(json).root(), folder);
}

Scene load_scene(const fs::path& path, const LoadOptions& options) {
  if (is_model_file(path)) return scene_of_model(path);
  const Bytes bytes = read_file(path, kMaxSceneBytes);
  try {
    Scene scene = parse_scene(as_text(bytes), path.parent_path(), options);
    scene.files.insert(scene.files.begin(), path);
    return scene;
  } catch (const Error& error) {
    const bool may_be_scene =
        has_extension(path.native(), ".json") ||
        as_text(bytes).substr(0, 4).find_first_of("{/") != std::string_view::npos;
    fail("{}: {}{}", path.string(), error.what(),
         may_be_scene ? "" : " (read as a scene, since its extension is no model format's)");
  }
}

std::optional<std::vector<fs::path>> scene_references(std::string_view json,
                                                      const fs::path& folder) {
  const JsonDocument document(json);
  const Json root = document.root();
  const std::optional<Json> objects = root.is(Type::object) ? root.find("objects") : std::nullopt;
  if (!objects) return std::nullopt;
  std::vector<fs::path> paths;
  add_references(*objects, folder, paths);
  std::ranges::sort(paths);
  paths.erase(std::unique(paths.begin(), paths.end()), paths.end());
  return paths;
}

}  // namespace pinhole
