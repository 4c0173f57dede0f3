#include "io/scene/key_table.hpp"
#include "io/scene/mesh_reader.hpp"
#include "scene/objects/builtin_meshes.hpp"
#include "scene/objects/object_tree.hpp"
#include "scene/objects/style_keys.hpp"

namespace pinhole {

template <>
inline constexpr auto kNamesOf<Filter> = named("nearest", "linear");
template <>
inline constexpr auto kNamesOf<Wrap> = named("repeat", "clamp", "mirror");
template <>
inline constexpr auto kNamesOf<Shading> = named("unlit", "flat", "smooth", "physical");
template <>
inline constexpr auto kNamesOf<Cull> = named("none", "back", "front");
template <>
inline constexpr auto kNamesOf<FrontFace> = named("ccw", "cw");
template <>
inline constexpr auto kNamesOf<DepthTest> = named("less-equal", "less", "always");
template <>
inline constexpr auto kNamesOf<Cap> = named("butt", "round", "square");
template <>
inline constexpr auto kNamesOf<Join> = named("miter", "round", "bevel");
template <>
inline constexpr auto kNamesOf<Edges> = named("none", "polygons", "triangles", "features");
template <>
inline constexpr auto kNamesOf<Hidden> = named("hide", "dashed", "show");
template <>
inline constexpr std::size_t kFirstNamed<Hidden> = 1;
template <>
inline constexpr auto kNamesOf<Arrow> = named("none", "end", "start", "both");
template <>
inline constexpr auto kNamesOf<PointShape> = named("square", "round");
template <>
inline constexpr auto kNamesOf<Object::Space> = named("world", "screen");
template <>
inline constexpr auto kNamesOf<Anchor> = named("center", "left", "right", "top", "bottom",
                                               "top-left", "top-right", "bottom-left",
                                               "bottom-right");

namespace {

using Type = Json::Type;

// clang-format off
const KeyTable<StrokeStyle>& stroke_table() {
  static const auto table = KeyTable<StrokeStyle>("stroke", "")
      .member<&StrokeStyle::width>("width", "Pixels.", "1")
      .member<&StrokeStyle::color>("color", "Black over filled faces, else the object's.")
      .member<&StrokeStyle::cap>("cap", "The ends of lines.", R"("butt")")
      .member<&StrokeStyle::join>("join", "The corners of lines.", R"("miter")")
      .member<&StrokeStyle::miter_limit>("miter_limit", "In widths.", "10")
      .member<&StrokeStyle::dash>("dash", "Lengths in pixels.")
      .member<&StrokeStyle::dash_offset>("dash_offset", "Pixels.", "0")
      .member<&StrokeStyle::edges>("edges", "Which edges of faces are drawn.", R"("polygons")")
      .member<&StrokeStyle::crease>("crease", "Degrees above which an edge is a feature.", "30")
      .member<&StrokeStyle::hidden>("hidden", "What becomes of the parts behind a surface.")
      .member<&StrokeStyle::arrow>("arrow", "Which ends of open lines have a head.", R"("none")");
  return table;
}

const KeyTable<PointStyle>& points_table() {
  static const auto table = KeyTable<PointStyle>("points", "")
      .member<&PointStyle::size>("size", "Pixels.", "2")
      .member<&PointStyle::color>("color", "The object's, if left out.")
      .member<&PointStyle::shape>("shape", "Of each point.", R"("square")")
      .member<&PointStyle::shaded>("shaded", "Lit by the normals, or darker with distance.", "false");
  return table;
}

const KeyTable<Trail>& trail_table() {
  static const auto table = KeyTable<Trail>("trail", R"("required": ["seconds"])")
      .member<&Trail::seconds>("seconds", "How far back it reaches.")
      .member<&Trail::since>("since", "The time at which the path begins.", "0")
      .allow(stroke_table());
  return table;
}

const KeyTable<ObjectText>& text_table() {
  static const auto table = KeyTable<ObjectText>("text", "")
      .member<&ObjectText::text>("text", "A label. Braces hold an expression and a format, as in {30 * t:.1f}.")
      .member<&ObjectText::at>("at", "The label's place in the object's space.")
      .member<&ObjectText::size>("size", "Of the label's letters, in pixels.")
      .member<&ObjectText::anchor>("anchor", "Which point of the label lies on its place.")
      .custom({"offset", "Of the label, in pixels, with +y down.", {R"("allOf": [{"$ref": "#/definitions/vector"}], "maxItems": 2)"}},
              [](Json json, ObjectText& text, SceneParts&) {
                const Numbers offset = read_keyed_list(json, 2, {0, 0});
                text.offset = {offset[0], offset[1]};
              });
  return table;
}
// clang-format on

Trail read_trail(Json json, SceneParts& parts) {
  Trail trail = trail_table().read(json, parts);
  if (!json.find("seconds")) json.fail("needs 'seconds': how far back it reaches");
  for (const Json member : json) stroke_table().read_one(member, trail.stroke, parts);
  return trail;
}

}  // namespace

template <>
struct Stored<StrokeStyle> : StoredByTable<stroke_table> {};
template <>
struct Stored<PointStyle> : StoredByTable<points_table> {};
template <>
struct Stored<Trail> : StoredByKeys<Trail, list_of<trail_table>, read_trail> {};

namespace {

void check_has_no_shape(Json json, const Object& object) {
  if (!std::holds_alternative<std::monostate>(object.shape)) {
    json.fail("the object has both 'mesh' and 'model'; make one of them a child");
  }
}

KeyTable<Object> make_object_table() {
  KeyTable<Object> table("object", R"("not": {"required": ["mesh", "model"]})");
  // clang-format off
  table.member<&Object::name>("name", "For messages, inspect and the id pass.")
      .custom({"mesh", "A built-in name, a name in meshes, or an inline mesh.",
               {R"("anyOf": [{"type": "string"}, {"$ref": "#/definitions/mesh"}])", kBuiltinMeshNames, mesh_keys}},
              [](Json json, Object& object, SceneParts& parts) {
                check_has_no_shape(json, object);
                object.shape = json.is(Type::object) ? read_mesh(json) : parts.mesh(json);
              })
      .custom({"model", "A model file.", kFileType},
              [](Json json, Object& object, SceneParts& parts) {
                check_has_no_shape(json, object);
                object.shape = parts.model(json);
              })
      .custom({"clip", "One of the model's animations, by name or number.", {R"("type": ["string", "integer"])"}},
              [](Json json, Object& object, SceneParts&) {
                object.clip = json.is(Type::number) ? std::to_string(json.integer(0, INT32_MAX)) : json.string();
              })
      .member<&Object::variant>("variant", "One of the model's material variants.")
      .member<&Object::transform>("transform", "Steps multiplied left to right: the last acts on a vertex first.")
      .custom({"children", "Drawn after their parent.", Stored<std::vector<Object>>::type})
      .custom({"repeat", "Copies, told apart by i: a count, or an expression of params.",
               {R"("type": ["integer", "string"], "minimum": 0, "maximum": 2000000)"}, "1"},
              [](Json json, Object& object, SceneParts&) {
                object.repeat = json.is(Type::string) ? Number(json.string()) : Number(static_cast<double>(json.integer(0, kMaxCopies)));
              })
      .member<&Object::index>("index", "A name for this repeat's i, which nested repeats can see.")
      .member<&Object::chain>("chain", "Each copy is the child of the one before.", "false")
      .custom({"visible", "False or 0 hides it and its children.",
               {R"("anyOf": [{"type": "boolean"}, {"$ref": "#/definitions/number"}])"}, "true"},
              [](Json json, Object& object, SceneParts&) {
                object.visible = json.is(Type::boolean) ? Number(json.boolean() ? 1 : 0) : read_number(json);
              })
      .member<&Object::space>("space", "On the screen, it and its children are in pixels, over the rest.", R"("world")")
      .custom({"id", "For the id pass. Children share it.", {R"("type": "integer", "minimum": 0, "maximum": 65535)"}},
              [](Json json, Object& object, SceneParts&) { object.id = json.integer(0, UINT16_MAX); })
      .member<&Object::trail>("trail", "A stroke along the path that its origin took.")
      .allow(text_table());
  // clang-format on
  for_each_style_key([&]<auto kSetting>(const StyleKey<kSetting>& key) {
    table.member<kSetting>(key.name, key.description, key.fallback);
  });
  return table;
}

const KeyTable<Object>& object_table() {
  static const KeyTable<Object> table = make_object_table();
  return table;
}

void read_text(Json json, Object& object, SceneParts& parts) {
  const bool has_text = json.find("text").has_value();
  ObjectText text;
  for (const Json member : json) {
    if (text_table().read_one(member, text, parts) && !has_text) {
      member.fail("only an object with 'text' has this key");
    }
  }
  if (has_text) object.text = std::move(text);
}

}  // namespace

const KeyList& object_keys() {
  return object_table();
}

Object read_object(Json json, SceneParts& parts) {
  Object object;
  const bool has_read_all = object_table().read_into(json, object, parts);
  const bool was_in_screen_space = parts.is_in_screen_space;
  if (was_in_screen_space && object.space != Object::Space::screen && json.find("space")) {
    json.fail("cannot be in the world, since its parent is in screen space");
  }
  if (has_read_all) return object;
  read_text(json, object, parts);
  if (const auto children = json.find("children")) {
    parts.is_in_screen_space = was_in_screen_space || object.space == Object::Space::screen;
    object.children = Stored<std::vector<Object>>::read(*children, parts);
    parts.is_in_screen_space = was_in_screen_space;
  }
  return object;
}

}  // namespace pinhole
