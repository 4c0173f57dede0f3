#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "pinhole/image.hpp"
#include "pinhole/mesh.hpp"
#include "pinhole/number.hpp"
#include "pinhole/style.hpp"
#include "pinhole/texture.hpp"
#include "pinhole/transform.hpp"

// A scene as plain structs. Names, meanings and defaults are those of docs/scene-format.md.
// Nothing is checked until the scene is given to a Renderer.
namespace pinhole {

struct StrokeStyle {
  Number width = 1;
  std::optional<Paint> color = {};
  Cap cap = Cap::butt;
  Join join = Join::miter;
  Number miter_limit = 10;
  std::vector<Number> dash = {};
  Number dash_offset = 0;
  Edges edges = Edges::polygons;
  Number crease = 30;
  Hidden hidden = Hidden::by_painted_faces;
};

struct PointStyle {
  Number size = 2;
  std::optional<Paint> color = {};
};

/// A style key. Left alone it is inherited; a value replaces that, and `nullptr` resets it.
template <class T>
class Setting {
 public:
  Setting() = default;
  Setting(std::nullptr_t) : is_inherited_(false) {}
  template <std::convertible_to<T> Value>
  Setting(Value value) : value_(std::make_shared<T>(std::move(value))), is_inherited_(false) {}

  bool is_inherited() const { return is_inherited_; }
  /// Null if inherited or reset.
  const T* get() const { return value_.get(); }

 private:
  std::shared_ptr<const T> value_;
  bool is_inherited_ = true;
};

/// The contents of a model file.
struct Model;
using ModelPtr = std::shared_ptr<const Model>;
using TexturePtr = std::shared_ptr<const Texture>;

struct Object {
  std::string name = {};
  /// Nothing, the name of a built-in mesh, a mesh, or a model.
  std::variant<std::monostate, std::string, MeshPtr, ModelPtr> shape = {};
  std::optional<std::string> clip = {};  ///< The name or number of one of the model's animations.
  Transform transform = {};
  std::optional<int> repeat = {};
  bool chain = false;

  Setting<Paint> color = {};
  Setting<Number> opacity = {};
  Setting<TexturePtr> texture = {};
  Setting<Filter> filter = {};
  Setting<Wrap> wrap = {};
  Setting<Shading> shading = {};
  Setting<Number> specular = {};
  Setting<Number> shininess = {};
  Setting<Cull> cull = {};
  Setting<bool> fill = {};
  Setting<StrokeStyle> stroke = {};
  Setting<PointStyle> points = {};

  std::vector<Object> children = {};
};

struct Camera {
  enum class Type : std::uint8_t { perspective, orthographic, pixels, matrix };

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
  Transform view = {};
  bool turntable = false;  ///< Circles the contents once in the duration, or in 4 s without one.
};

struct Light {
  enum class Kind : std::uint8_t { ambient, direction, position };
  enum class Space : std::uint8_t { world, camera };

  Kind kind = Kind::ambient;
  Vector vector = {};  ///< The way the light travels, or its position.
  Number intensity = 1;
  Paint color = kWhite;
  Space space = Space::world;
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
  Camera camera = {};
  std::optional<std::vector<Light>> lights = {};
  std::vector<Object> objects = {};
  double fps = 30;
  std::optional<double> duration = {};  ///< Seconds. Unset, that of the longest clip played.

  /// What loading found: every file read, and what was wrong but could be done without.
  std::vector<std::filesystem::path> files = {};
  std::vector<std::string> warnings = {};
};

/// Reads a scene file, or makes a scene of one object from a model file. Throws Error.
Scene load_scene(const std::filesystem::path& path);
/// Reads a scene's JSON. File names in it are relative to `folder`. Throws Error.
Scene parse_scene(std::string_view json, const std::filesystem::path& folder = {});
/// "#rgb", "#rrggbb", "#rrggbbaa", a CSS name or "transparent". Throws Error.
Color parse_color(std::string_view text);

}  // namespace pinhole
