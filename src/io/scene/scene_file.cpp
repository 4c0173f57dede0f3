#include "io/scene/scene_file.hpp"

#include <algorithm>
#include <set>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "io/models/model_file.hpp"
#include "io/scene/key_table.hpp"
#include "io/scene/mesh_reader.hpp"
#include "io/scene/scene_layers.hpp"
#include "scene/panels.hpp"

namespace pinhole {
namespace fs = std::filesystem;

template <>
inline constexpr auto kNamesOf<RendererKind> = named("pipeline", "canvas");
template <>
inline constexpr auto kNamesOf<ToneMap> = named("neutral", "none");

namespace {

using Type = Json::Type;
using Layer = SceneLayers::Layer;

constexpr int kFormatVersion = 1;
constexpr std::size_t kMaxVariants = 1000;
constexpr std::size_t kLongestVariantName = 64;
constexpr ValueType kParamsType{R"("$ref": "#/definitions/params")"};

ParamChanges read_params(Json object) {
  ParamChanges params;
  for (const Json param : object.expect(Type::object)) {
    if (!param.is(Type::number) && !param.is(Type::string)) {
      param.fail("expected a number or an expression, not {}", param.description());
    }
    params[param.key()] = read_number(param);
  }
  return params;
}

/// Their names become parts of file names.
std::vector<SceneVariant> read_variants(Json object) {
  if (object.expect(Type::object).size() > kMaxVariants) {
    object.fail("a scene has at most {}", kMaxVariants);
  }
  const auto is_safe = [](unsigned char letter) {
    return letter >= 0x80 || is_digit(static_cast<char>(letter)) ||
           (letter >= 'a' && letter <= 'z') ||
           std::string_view("_-+.,= ").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  std::vector<SceneVariant> variants;
  std::set<std::string> names;
  for (const Json variant : object) {
    const std::string name = lower_case(variant.key());
    if (name.empty() || name.size() > kLongestVariantName || !std::ranges::all_of(name, is_safe)) {
      variant.fail("the name goes into a file's, so use 1 to {} letters, digits, spaces and _-+.,=",
                   kLongestVariantName);
    }
    if (!names.insert(name).second) variant.fail("differs from another name only in letter case");
    variants.push_back({variant.key(), read_params(variant)});
  }
  return variants;
}

const KeyList& backdrop_keys() {
  static const KeyList keys("backdrop", R"("required": ["image"])",
                            {{"image", "A picture that fills the frame.", kFileType}});
  return keys;
}

/// For a Scene or a ScenePanel.
template <class Target>
void read_background(Json json, Target& target, SceneParts& parts) {
  if (json.is(Type::string) && lower_case(json.string()) == "environment") {
    target.backdrop.environment = true;
  } else if (json.is(Type::object) && !json.find("keys") && !json.find("ease")) {
    const std::optional<Json> image = json.object(backdrop_keys().names()).find("image");
    if (!image) json.fail("needs 'image', or 'keys' for a colour that changes");
    target.backdrop.image = parts.texture(*image);
  } else {
    target.background = read_paint(json);
  }
}

// clang-format off
/// The keys that a scene and a panel both have.
template <class Target>
KeyTable<Target> picture_table(std::string_view name) {
  KeyTable<Target> table(name, "");
  table.custom({"background", "A colour, an image, or the word environment.",
                {.schema = R"("anyOf": [{"$ref": "#/definitions/color"}, {"$ref": "#/definitions/backdrop"}])", .keys = backdrop_keys},
                R"("white")"}, read_background<Target>)
      .custom({"samples", "Samples a pixel.", {R"("enum": [1, 4, 16])"}, "4"},
              [](Json json, Target& target, SceneParts&) {
                const double count = json.number();
                if (count != 1 && count != 4 && count != 16) json.fail("must be 1, 4 or 16, not {}", count);
                target.samples = static_cast<int>(count);
              })
      .template member<&Target::renderer>("renderer", "Surfaces and lines, or lines alone.", R"("pipeline")")
      .template member<&Target::camera>("camera", "In perspective and framed automatically, if left out.")
      .template member<&Target::lights>("lights", "Three lamps, or the studio for physical surfaces, if left out.")
      .template member<&Target::objects>("objects", "Drawn in order, a parent before its children.")
      .template member<&Target::occlusion>("occlusion", "Whether objects shade one another from the environment.", "true")
      .template member<&Target::ground>("ground", "An unseen floor that shows the contents' shadow.", "false")
      .template member<&Target::tone_map>("tone_map", "How the light of physical surfaces is fitted to the image.", R"("neutral")")
      .template member<&Target::exposure>("exposure", "Multiplies the light of physical surfaces.", "1");
  return table;
}

const KeyTable<ScenePanel>& panel_table() {
  static const auto table = picture_table<ScenePanel>("panel")
      .custom({"rect", "x, y, width and height in pixels, from the top left.",
               {R"("type": "array", "minItems": 4, "maxItems": 4, "items": {"type": ["number", "string"]})"}},
              [](Json json, ScenePanel& panel, SceneParts&) { std::ranges::copy(read_list(json, 4, Numbers(4)), panel.rect.begin()); })
      .custom({"params", "Other values for the scene's params.", kParamsType},
              [](Json json, ScenePanel& panel, SceneParts&) { panel.params = read_params(json); });
  return table;
}

const KeyTable<Scene>& animation_table() {
  static const auto table = KeyTable<Scene>("animation", "")
      .custom({"fps", "Frames a second.", {R"("type": "number", "exclusiveMinimum": 0, "maximum": 10000)"}, "30"},
              [](Json json, Scene& scene, SceneParts&) { scene.fps = json.number(); })
      .custom({"duration", "Seconds.", {R"("type": "number", "exclusiveMinimum": 0)"}},
              [](Json json, Scene& scene, SceneParts&) { scene.duration = json.number(); });
  return table;
}

const KeyTable<Scene>& scene_table() {
  static const auto table = picture_table<Scene>("scene")
      .custom({"$schema", "For editors.", kStringType})
      .custom({"version", "Of the format.", {R"("enum": [1])"}})
      .custom({"extends", "A scene whose keys stand in for those that this one leaves out.", kFileType})
      .custom({"size", "Width and height in pixels.",
               {R"("type": "array", "minItems": 2, "maxItems": 2, "items": {"type": "integer", "minimum": 1, "maximum": 16384})"}, "[800, 600]"},
              [](Json json, Scene& scene, SceneParts&) {
                scene.size.width = static_cast<int>(json.array(2, 2)[0].integer(1, kMaxImageSide));
                scene.size.height = static_cast<int>(json[1].integer(1, kMaxImageSide));
              })
      .custom({"params", "Named numbers or expressions; -D name=value overrides one.", kParamsType})
      .custom({"meshes", "Inline meshes by name.", {R"("type": "object", "additionalProperties": {"$ref": "#/definitions/mesh"})"}})
      .custom({"animation", "Its length and frame rate.", {.keys = list_of<animation_table>}},
              [](Json json, Scene& scene, SceneParts& parts) { animation_table().read_into(json, scene, parts); })
      .custom({"panels", "Several pictures in one. Each takes what it leaves out from the scene.",
               {.keys = list_of<panel_table>, .is_list = true}},
              [](Json json, Scene& scene, SceneParts& parts) {
                for (const Json panel : json.array(0, kMaxPanels)) scene.panels.push_back(panel_table().read(panel, parts));
              })
      .custom({"variants", "More images, by name, with other params.",
               {R"("type": "object", "additionalProperties": {"$ref": "#/definitions/params"})"}},
              [](Json json, Scene& scene, SceneParts&) { scene.variants = read_variants(json); });
  return table;
}
// clang-format on

void check_keys(Json json) {
  // A newer file may hold keys that are unknown here, so the version comes first.
  if (const auto version = json.find("version");
      version && version->integer(1, INT32_MAX) > kFormatVersion) {
    version->fail("the scene was made for a newer pinhole; this one reads version {}",
                  kFormatVersion);
  }
  json.check_keys_are_unique();
  json.object(scene_keys().names());
}

/// Adds the params and meshes that no layer before has.
void merge_names(Json json, Scene& scene, SceneParts& parts) {
  if (const auto params = json.find("params")) {
    for (const auto& [name, value] : read_params(*params)) {
      if (scene.params.contains(name) || scene.derived_params.contains(name)) continue;
      if (value.expression() != nullptr) {
        scene.derived_params[name] = *value.expression();
      } else {
        scene.params[name] = value.plain();
      }
    }
  }
  if (const auto meshes = json.find("meshes")) {
    for (const Json mesh : meshes->expect(Type::object)) {
      if (!parts.meshes.contains(mesh.key())) parts.meshes[mesh.key()] = read_mesh(mesh);
    }
  }
}

Scene scene_of_model(const fs::path& path, const LoadOptions& options) {
  const ModelPtr model =
      std::make_shared<Model>(load_model(path, {options.allowed_folders, options.reads_textures}));
  Scene scene{.files = model->files, .warnings = model->warnings, .notes = model->notes};
  scene.camera.up = {};
  scene.camera.up.at(static_cast<int>(model->up)) = 1;
  Object& object = scene.objects.emplace_back(Object{path.filename().string(), model});
  if (!model->clips.empty()) {
    object.clip = std::ranges::count(model->clips, "all", &ModelClip::name) > 0 ? "all" : "0";
  }
  return scene;
}

}  // namespace

const KeyList& scene_keys() {
  return scene_table();
}

Scene parse_scene(std::string_view json, const fs::path& folder, const LoadOptions& options) {
  SceneLayers layers(json, folder);
  layers.follow_extends();
  Scene scene{.files = layers.files()};
  SceneParts parts(scene, options);
  for (const Layer& layer : layers.layers()) {
    SceneLayers::within(layer, [&] {
      check_keys(layer.root);
      merge_names(layer.root, scene, parts);
    });
  }
  for (const Layer& layer : layers.layers()) {
    parts.folder = layer.folder;
    SceneLayers::within(layer, [&] {
      for (const Json member : layer.root) {
        if (layers.decides(layer, member.key())) scene_table().read_one(member, scene, parts);
      }
    });
  }
  // A variant that names no param is a fault of the file, whichever image is asked for.
  Scene trial{.params = scene.params, .derived_params = scene.derived_params};
  for (const SceneVariant& variant : scene.variants) {
    for (const auto& param : variant.params) {
      naming("variants." + variant.name, [&] { set_param(trial, param.first, param.second); });
    }
  }
  return scene;
}

std::vector<std::string> scene_variant_names(std::string_view json, const fs::path& folder) {
  SceneLayers layers(json, folder);
  layers.follow_extends();
  std::vector<std::string> names;
  for (const Layer& layer : layers.layers()) {
    const std::optional<Json> variants = layer.root.find("variants");
    if (!variants) continue;
    SceneLayers::within(layer, [&] {
      for (SceneVariant& variant : read_variants(*variants)) {
        names.push_back(std::move(variant.name));
      }
    });
    break;
  }
  return names;
}

Scene load_scene(const fs::path& path, const LoadOptions& options) {
  if (is_model_file(path) || unread_model_format(path)) return scene_of_model(path, options);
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

}  // namespace pinhole
