#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pinhole/environment.hpp"
#include "pinhole/image.hpp"
#include "pinhole/object.hpp"

// A scene as plain structs. Names, meanings and defaults are those of docs/scene-format.md.
// Nothing is checked until the scene is given to a Renderer.
namespace pinhole {

struct Camera {
  /// `model` is one of a model's own cameras, which follows the clip that the model plays.
  enum class Type : std::uint8_t { perspective, orthographic, pixels, matrix, opencv, model };
  /// What z / w runs over from the near plane to the far one: WebGPU, OpenGL, reversed Z.
  enum class DepthRange : std::uint8_t { zero_to_one, minus_one_to_one, one_to_zero };
  /// OpenCV's K, in pixels before `scale`. The centre of the top left pixel is at (0, 0).
  struct Intrinsics {
    Number fx = 1;
    Number fy = 1;
    Number cx = 0;
    Number cy = 0;
    bool orthographic = false;  ///< Its rays are parallel, and fx and fy are pixels a unit.
  };
  struct Direction {
    double azimuth = 0;
    double elevation = 0;
  };

  Type type = Type::perspective;
  Number fov = 45;
  std::optional<Number> height = {};
  std::optional<Vector> eye = {};
  std::optional<Vector> target = {};
  Vector up = {0, 1, 0};
  std::optional<Number> near = {};
  std::optional<Number> far = {};
  Number azimuth = 30;
  Number elevation = 20;
  Number zoom = 1;
  Transform projection = {};
  Transform view = {};     ///< Of a `matrix` camera; for `opencv`, its `world_to_camera`.
  bool turntable = false;  ///< Circles the contents once in the duration, or in 4 s without one.
  /// Of a `matrix` camera. Unset, it is 0 to 1, with a warning if the near plane cuts anything.
  std::optional<DepthRange> depth_range = {};
  Intrinsics intrinsics = {};  ///< Of an `opencv` camera.
  /// Of a `model` camera: its name, or its number from 0, in the scene's first model with cameras.
  std::string name = "0";
  /// A fitted `height` holds the contents from each of these too, so that the views share a scale.
  std::vector<Direction> shares_scale_with = {};
};

struct Light {
  enum class Kind : std::uint8_t { ambient, direction, position, environment };
  enum class Space : std::uint8_t { world, camera };

  Kind kind = Kind::ambient;
  Vector vector = {};  ///< The way the light travels, or its position.
  Number intensity = 1;
  Paint color = kWhite;
  Space space = Space::world;
  bool shadow = false;
  Number softness = 0;              ///< Degrees across the lamp.
  EnvironmentPtr environment = {};  ///< Null for the studio, which turns with the camera.
  Number rotate = 0;                ///< Of an environment: degrees about its y.
};

/// What takes the place of the background colour, if anything.
struct Backdrop {
  bool environment = false;
  TexturePtr image = {};
};

/// Named numbers, or expressions for them.
using ParamChanges = std::map<std::string, Number, std::less<>>;

/// One of several pictures in a scene. It takes what it leaves unset from the scene.
struct ScenePanel {
  /// x, y, width and height in pixels, from the top left. They may use params and the scene's size.
  std::array<Number, 4> rect = {0, 0, "width", "height"};
  std::optional<Camera> camera = {};
  std::optional<std::vector<Object>> objects = {};
  std::optional<std::vector<Light>> lights = {};
  std::optional<Paint> background = {};
  Backdrop backdrop = {};
  std::optional<RendererKind> renderer = {};
  std::optional<int> samples = {};
  ParamChanges params = {};
  std::optional<bool> occlusion = {};
  std::optional<bool> ground = {};
  std::optional<ToneMap> tone_map = {};
  std::optional<Number> exposure = {};
};

/// One more image of a scene, with other params: see `with_variant`.
struct SceneVariant {
  std::string name;  ///< Safe in a file name, if the scene was read from a file.
  ParamChanges params = {};
};

struct Scene {
  Size size{800, 600};
  double scale = 1;  ///< The same picture with this many times the pixels each way.
  Paint background = kWhite;
  /// Of the lines and points that nothing gives a colour. Unset, the light grey of faces.
  std::optional<Color> ink = {};
  int samples = 4;
  RendererKind renderer = RendererKind::pipeline;
  std::map<std::string, double, std::less<>> params = {};
  /// Params that are expressions of others, or of the time. A name in `params` hides one here.
  std::map<std::string, std::string, std::less<>> derived_params = {};
  Camera camera = {};
  std::optional<std::vector<Light>> lights = {};
  std::vector<Object> objects = {};
  double fps = 30;
  std::optional<double> duration = {};  ///< Seconds. Unset, that of the longest clip played.
  Backdrop backdrop = {};
  bool occlusion = true;
  bool ground = false;
  ToneMap tone_map = ToneMap::neutral;
  Number exposure = 1;
  std::vector<ScenePanel> panels = {};
  std::vector<SceneVariant> variants = {};

  /// What loading found: every file read, and what was wrong but could be done without.
  std::vector<std::filesystem::path> files = {};
  std::vector<std::string> warnings = {};
  /// What models hold that is not used, though they are drawn whole: their lights, for one.
  std::vector<std::string> notes = {};
};

/// Changes one of the scene's params to a number or an expression, as `-D` does. Throws Error,
/// naming the params that there are, if the scene has none of that name.
void set_param(Scene& scene, std::string_view name, const Number& value);
/// The scene with the params of one of its `variants`, and no variants. Throws Error.
Scene with_variant(Scene scene, std::string_view name);

struct LoadOptions {
  /// Where a model's textures, materials and buffers may lie, besides the model's own folder and
  /// that of the scene which places it.
  std::vector<std::filesystem::path> allowed_folders = {};
  /// If not, models come without their textures, for a picture that would show none.
  bool reads_textures = true;
};

/// Reads a scene file, or makes a scene of one object from a model file. Throws Error.
Scene load_scene(const std::filesystem::path& path, const LoadOptions& options = {});
/// Reads a scene's JSON. File names in it are relative to `folder`. Throws Error.
Scene parse_scene(std::string_view json, const std::filesystem::path& folder = {},
                  const LoadOptions& options = {});
/// "#rgb", "#rrggbb", "#rrggbbaa", a CSS name or "transparent". Throws Error.
Color parse_color(std::string_view text);

}  // namespace pinhole
