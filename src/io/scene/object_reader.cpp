#include "io/scene/object_reader.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/spelling.hpp"
#include "base/text.hpp"
#include "io/models/model_file.hpp"
#include "io/scene/mesh_reader.hpp"
#include "io/scene/transform_reader.hpp"
#include "io/scene/value_reader.hpp"
#include "os/file.hpp"
#include "pinhole/image_io.hpp"
#include "scene/objects/builtin_meshes.hpp"
#include "scene/objects/object_tree.hpp"

namespace pinhole {
namespace fs = std::filesystem;
namespace {

using Type = Json::Type;

template <class T, class Read>
void read_setting(Json object, std::string_view key, Setting<T>& setting, const Read& read) {
  read_member(object, key, setting, [&](Json value) {
    return value.is(Type::null) ? Setting<T>(nullptr) : Setting<T>(read(value));
  });
}

/// For the enumerations whose first enumerator has no name in a scene file.
template <class Enum>
Enum read_choice_after_first(Json value, std::initializer_list<std::string_view> names) {
  return static_cast<Enum>(read_choice<int>(value, names) + 1);
}

StrokeStyle read_stroke(Json json) {
  json.object({"width", "color", "cap", "join", "miter_limit", "dash", "dash_offset", "edges",
               "crease", "hidden"});
  StrokeStyle stroke;
  read_member(json, "width", stroke.width, read_number);
  read_member(json, "color", stroke.color, read_paint);
  read_member(json, "miter_limit", stroke.miter_limit, read_number);
  read_member(json, "dash_offset", stroke.dash_offset, read_number);
  read_member(json, "crease", stroke.crease, read_number);
  if (const auto cap = json.find("cap")) {
    stroke.cap = read_choice<Cap>(*cap, {"butt", "round", "square"});
  }
  if (const auto join = json.find("join")) {
    stroke.join = read_choice<Join>(*join, {"miter", "round", "bevel"});
  }
  if (const auto edges = json.find("edges")) {
    stroke.edges = read_choice<Edges>(*edges, {"none", "polygons", "triangles", "features"});
  }
  if (const auto hidden = json.find("hidden")) {
    stroke.hidden = read_choice_after_first<Hidden>(*hidden, {"hide", "dashed", "show"});
  }
  if (const auto dash = json.find("dash")) {
    for (const Json length : dash->array()) stroke.dash.push_back(read_number(length));
  }
  return stroke;
}

PointStyle read_points(Json json) {
  PointStyle points;
  read_member(json.object({"size", "color"}), "size", points.size, read_number);
  read_member(json, "color", points.color, read_paint);
  return points;
}

}  // namespace

fs::path referenced_path(const fs::path& folder, std::string name) {
  std::ranges::replace(name, '\\', '/');
  return folder / name;
}

void ObjectReader::read_meshes(Json object) {
  for (const Json mesh : object.expect(Type::object)) meshes_[mesh.key()] = read_mesh(mesh);
}

std::vector<Object> ObjectReader::read_objects(Json list) {
  std::vector<Object> objects;
  objects.reserve(list.array(0, kMaxCopies).size());
  for (const Json object : list) objects.push_back(read_object(object));
  return objects;
}

Object ObjectReader::read_object(Json json) {
  json.object({"name",     "mesh",      "model",   "clip",    "transform", "children", "repeat",
               "chain",    "color",     "opacity", "texture", "filter",    "wrap",     "shading",
               "specular", "shininess", "cull",    "fill",    "stroke",    "points"});
  Object object;
  if (const auto name = json.find("name")) object.name = name->string();
  if (const auto repeat = json.find("repeat"))
    object.repeat = static_cast<double>(repeat->integer(0, kMaxCopies));
  if (const auto chain = json.find("chain")) object.chain = chain->boolean();
  read_member(json, "transform", object.transform, read_transform);
  read_style(json, object);
  read_shape(json, object);
  if (const auto children = json.find("children")) object.children = read_objects(*children);
  return object;
}

template <class Loaded, class Load>
Loaded ObjectReader::load_once(Json name, std::map<fs::path, Loaded>& loaded, const Load& load) {
  if (name.string().find('\0') != std::string::npos) name.fail("a file name holds a zero byte");
  const fs::path path = referenced_path(folder_, name.string());
  Loaded& entry = loaded[real_path(path)];
  if (!entry) entry = naming(name, [&] { return load(path); });
  return entry;
}

void ObjectReader::read_shape(Json json, Object& object) {
  const std::optional<Json> mesh = json.find("mesh");
  if (const auto clip = json.find("clip")) {
    object.clip =
        clip->is(Type::number) ? std::to_string(clip->integer(0, INT32_MAX)) : clip->string();
  }
  if (const auto model = json.find("model")) {
    if (mesh) json.fail("has both 'mesh' and 'model'; make one of them a child");
    object.shape = load_once(*model, models_, [&](const fs::path& path) {
      ModelPtr loaded = std::make_shared<Model>(load_model(path));
      scene_.files.insert(scene_.files.end(), loaded->files.begin(), loaded->files.end());
      scene_.warnings.insert(scene_.warnings.end(), loaded->warnings.begin(),
                             loaded->warnings.end());
      return loaded;
    });
  }
  if (!mesh) return;
  if (mesh->is(Type::object)) {
    object.shape = read_mesh(*mesh);
    return;
  }

  const std::string& name = mesh->string();
  if (const auto named = meshes_.find(name); named != meshes_.end()) {
    object.shape = named->second;
  } else if (std::ranges::count(kBuiltinMeshNames, name) > 0) {
    object.shape = name;
  } else {
    std::vector<std::string_view> names(kBuiltinMeshNames.begin(), kBuiltinMeshNames.end());
    for (const auto& known : meshes_) names.emplace_back(known.first);
    mesh->fail("unknown mesh {}; {}", in_quotes(name),
               is_model_file(name) ? "name a file with 'model'" : suggestion(name, names));
  }
}

void ObjectReader::read_style(Json json, Object& object) {
  read_setting(json, "color", object.color, read_paint);
  read_setting(json, "opacity", object.opacity, read_number);
  read_setting(json, "specular", object.specular, read_number);
  read_setting(json, "shininess", object.shininess, read_number);
  read_setting(json, "stroke", object.stroke, read_stroke);
  read_setting(json, "points", object.points, read_points);
  read_setting(json, "fill", object.fill, [](Json value) { return value.boolean(); });
  read_setting(json, "filter", object.filter, [](Json value) {
    return read_choice<Filter>(value, {"nearest", "linear"});
  });
  read_setting(json, "wrap", object.wrap, [](Json value) {
    return read_choice<Wrap>(value, {"repeat", "clamp", "mirror"});
  });
  read_setting(json, "shading", object.shading, [](Json value) {
    return read_choice<Shading>(value, {"unlit", "flat", "smooth"});
  });
  read_setting(json, "cull", object.cull, [](Json value) {
    return read_choice<Cull>(value, {"none", "back", "front"});
  });
  read_setting(json, "texture", object.texture, [&](Json name) {
    return load_once(name, textures_, [&](const fs::path& path) {
      scene_.files.push_back(path);
      return std::make_shared<const Texture>(load_image(path));
    });
  });
}

}  // namespace pinhole
