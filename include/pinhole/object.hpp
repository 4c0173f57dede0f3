#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "pinhole/annotation.hpp"
#include "pinhole/computed_mesh.hpp"
#include "pinhole/mesh.hpp"
#include "pinhole/number.hpp"
#include "pinhole/style.hpp"
#include "pinhole/texture.hpp"
#include "pinhole/transform.hpp"

// The objects of a scene. Names, meanings and defaults are those of docs/scene-format.md.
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
  Arrow arrow = Arrow::none;
};

struct PointStyle {
  Number size = 2;
  std::optional<Paint> color = {};
  PointShape shape = PointShape::square;
  /// Lit by the mesh's normals, or without any, darker with distance.
  bool shaded = false;
};

/// A label that faces the viewer, over everything.
struct ObjectText {
  std::string text;  ///< Braces hold an expression and a format, as in "{30 * t:.0f}°".
  Vector at = {};    ///< In the object's space.
  Number size = 16;  ///< Pixels.
  Anchor anchor = Anchor::center;
  std::array<Number, 2> offset = {};  ///< Pixels, with +y down.
};

/// A stroke along the path that an object's origin took.
struct Trail {
  Number seconds = 1;
  Number since = 0;  ///< The time at which the path begins.
  StrokeStyle stroke = {.cap = Cap::round, .join = Join::round};
};

/// A value or none, which takes little room in an object that does without it.
template <class T>
class Boxed {
 public:
  Boxed() = default;
  template <std::convertible_to<T> Value>
  Boxed(Value value) : value_(std::make_shared<T>(std::move(value))) {}

  /// Null for none.
  const T* get() const { return value_.get(); }

 private:
  std::shared_ptr<const T> value_;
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

/// Nothing, the name of a built-in mesh, a mesh, a model, or a mesh made of expressions.
using ObjectShape =
    std::variant<std::monostate, std::string, MeshPtr, ModelPtr, MovingMeshPtr, PlotPtr>;

struct Object {
  /// In `screen` space an object is in pixels, over the rest, and ignores its parent's transform.
  enum class Space : std::uint8_t { parent, screen };

  std::string name = {};
  ObjectShape shape = {};
  std::optional<std::string> clip = {};  ///< The name or number of one of the model's animations.
  Transform transform = {};
  std::optional<Number> repeat = {};  ///< A whole number. It may use params only.
  bool chain = false;
  Space space = Space::parent;
  std::optional<std::uint16_t> id = {};  ///< For the id pass. Children share it.
  Boxed<std::string> index = {};         ///< A second name for this repeat's `i`.
  Boxed<std::string> variant = {};       ///< One of the model's material variants.
  Boxed<Number> visible = {};            ///< 0 hides it and its children.
  Boxed<ObjectText> text = {};
  Boxed<Trail> trail = {};

  Setting<Paint> color = {};
  Setting<Number> opacity = {};
  Setting<TexturePtr> texture = {};
  Setting<Filter> filter = {};
  Setting<Wrap> wrap = {};
  Setting<Shading> shading = {};
  Setting<Number> specular = {};
  Setting<Number> shininess = {};
  Setting<Number> metallic = {};
  Setting<Number> roughness = {};
  Setting<Number> clearcoat = {};
  Setting<Number> transmission = {};
  Setting<TexturePtr> normal_texture = {};
  Setting<Paint> emissive = {};
  Setting<Cull> cull = {};
  Setting<FrontFace> front_face = {};
  Setting<DepthTest> depth_test = {};
  Setting<bool> fill = {};
  Setting<StrokeStyle> stroke = {};
  Setting<PointStyle> points = {};

  std::vector<Object> children = {};
};

}  // namespace pinhole
