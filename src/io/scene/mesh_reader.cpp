#include "io/scene/mesh_reader.hpp"

#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "io/models/origin.hpp"
#include "io/scene/keys.hpp"
#include "io/scene/value_reader.hpp"
#include "mesh/polygon.hpp"

namespace pinhole {
namespace {

constexpr std::size_t kMaxMovingPositions = 1'000'000;

glm::dvec3 read_point(Json list, std::size_t least, std::size_t most) {
  constexpr double kLargest = 1e30;
  glm::dvec3 point(0);
  int axis = 0;
  for (const Json entry : list.array(least, most)) {
    if (std::abs(entry.number()) > kLargest) entry.fail("must be within ±{:g}", kLargest);
    point[axis++] = entry.number();
  }
  return point;
}

void read_positions(Json list, MeshData& mesh) {
  if (list.array().size() == 0) return;
  mesh.positions.reserve(list.size());
  read_near_origin(mesh, [&] {
    mesh.positions.clear();
    for (const Json point : list) {
      mesh.positions.emplace_back(read_point(point, 2, 3) - mesh.origin);
    }
    return read_point(list[0], 2, 3);
  });
}

template <class T, class Read>
void read_attribute(Json object, std::string_view key, std::size_t count, std::string_view of,
                    Buffer<T>& values, const Read& read) {
  const std::optional<Json> list = object.find(key);
  if (!list) return;
  if (list->array().size() != count) {
    list->fail("has {} entries, but there are {} {}", list->size(), count, of);
  }
  values.reserve(count);
  for (const Json entry : *list) values.emplace_back(read(entry));
}

Rgba8 read_stored_color(Json value) {
  return to_rgba8(read_plain_color(value));
}

void read_indices(Json list, std::size_t least, std::size_t vertices,
                  std::vector<VertexIndex>& indices) {
  indices.clear();
  for (const Json entry : list.array(least)) {
    if (entry.number() < 0 || entry.number() >= static_cast<double>(vertices)) {
      entry.fail("index {} is out of range: there are {} positions, counted from 0", entry.number(),
                 vertices);
    }
    indices.push_back(entry.integer(0, static_cast<std::int64_t>(vertices) - 1));
  }
}

/// Calls `add` with each list under `key`, and its indices.
template <class Add>
void read_index_lists(Json object, std::string_view key, std::size_t least, std::size_t vertices,
                      const Add& add) {
  const std::optional<Json> lists = object.find(key);
  if (!lists) return;
  std::vector<VertexIndex> indices;
  for (const Json list : lists->array()) {
    read_indices(list, least, vertices, indices);
    add(list, indices);
  }
}

/// What meshes have alike, whether their positions are plain or not. Returns the faces' colours.
template <class AnyMesh>
Buffer<Rgba8> read_attributes(Json object, AnyMesh& mesh, Buffer<glm::vec2>& uvs) {
  const std::size_t vertices = mesh.positions.size();
  read_attribute(object, "colors", vertices, "positions", mesh.colors, read_stored_color);
  read_attribute(object, "normals", vertices, "positions", mesh.normals,
                 [](Json normal) { return read_point(normal, 3, 3); });
  read_attribute(object, "uvs", vertices, "positions", uvs,
                 [](Json uv) { return read_point(uv, 2, 2); });
  read_index_lists(object, "lines", 2, vertices,
                   [&](Json, const auto& indices) { mesh.lines.add(indices); });
  const std::optional<Json> faces = object.find("faces");
  Buffer<Rgba8> colors;
  read_attribute(object, "face_colors", faces ? faces->array().size() : 0, "faces", colors,
                 read_stored_color);
  return colors;
}

MeshPtr read_plain_mesh(Json object) {
  MeshData mesh;
  if (const std::optional<Json> positions = object.find("positions")) {
    read_positions(*positions, mesh);
  }
  const Buffer<Rgba8> colors = read_attributes(object, mesh, mesh.uvs[0]);
  std::size_t face = 0;
  read_index_lists(object, "faces", 3, mesh.positions.size(), [&](Json list, const auto& indices) {
    naming(list, [&] { append_polygon(mesh, indices); });
    if (!colors.empty()) mesh.triangle_colors.resize(mesh.triangles.size(), colors[face++]);
  });
  return std::make_shared<const Mesh>(std::move(mesh));
}

MovingMeshPtr read_moving_mesh(Json object, Json positions) {
  MovingMesh mesh;
  positions.array(0, kMaxMovingPositions);
  for (const Json position : positions) mesh.positions.push_back(read_vector(position));
  mesh.face_colors = read_attributes(object, mesh, mesh.uvs);
  read_index_lists(object, "faces", 3, mesh.positions.size(),
                   [&](Json, const auto& indices) { mesh.faces.add(indices); });
  return std::make_shared<const MovingMesh>(std::move(mesh));
}

PlotPtr read_plot(Json object, Json over) {
  Plot plot;
  for (const Json range : over.expect(Json::Type::object)) {
    if (!range.is(Json::Type::array) || range.size() != 3) range.fail("expected [from, to, steps]");
    plot.over.push_back(
        {range.key(), read_number(range[0]), read_number(range[1]), read_number(range[2])});
  }
  if (!object.find("position")) object.fail("needs a 'position' for each value of its ranges");
  read_member(object, "position", plot.position, read_vector);
  read_member(object, "color", plot.color, read_paint);
  return std::make_shared<const Plot>(std::move(plot));
}

bool has_expressions(Json positions) {
  for (const Json position : positions.array()) {
    if (position.is(Json::Type::object)) return true;
    for (const Json number : position) {
      if (number.is(Json::Type::string) || number.is(Json::Type::object)) return true;
    }
  }
  return false;
}

}  // namespace

const KeyList& mesh_keys() {
  constexpr ValueType kColors{.schema = R"("$ref": "#/definitions/plainColor")", .is_list = true};
  // clang-format off
  static const KeyList keys("mesh", R"("dependencies": {"over": ["position"], "position": ["over"], "color": ["over"]})", {
      {"positions", "In 2D or 3D.", {.schema = kVectorType.schema, .is_list = true}},
      {"faces", "Lists of indices: triangles or any simple polygons.",
       {.schema = R"("allOf": [{"$ref": "#/definitions/indices"}], "minItems": 3)", .is_list = true}},
      {"lines", "Lists of indices. One that ends on its first is closed.", {.schema = R"("$ref": "#/definitions/indices")", .is_list = true}},
      {"colors", "One for each position.", kColors},
      {"normals", "One for each position.", {.schema = R"("allOf": [{"$ref": "#/definitions/point"}], "minItems": 3)", .is_list = true}},
      {"uvs", "One for each position, from the top left.", {.schema = R"("allOf": [{"$ref": "#/definitions/point"}], "maxItems": 2)", .is_list = true}},
      {"face_colors", "One for each face.", kColors},
      {"over", "One named range for a curve, or two for a surface: [from, to, steps].",
       {R"("type": "object", "minProperties": 1, "maxProperties": 2, "additionalProperties": {"type": "array", "minItems": 3, "maxItems": 3, "items": {"$ref": "#/definitions/number"}})"}},
      {"position", "Of a curve's or a surface's points, from the names of its ranges.", kVectorType},
      {"color", "Of those points. It can use x, y and z too.", kColorType}});
  // clang-format on
  return keys;
}

ObjectShape read_mesh(Json object) {
  const std::optional<Json> over = object.object(mesh_keys().names()).find("over");
  for (const Json member : object) {
    const bool is_of_plot =
        member.key() == "over" || member.key() == "position" || member.key() == "color";
    if (over && !is_of_plot) {
      member.fail("a mesh with 'over' has only 'position' and 'color' besides");
    }
    if (!over && is_of_plot) {
      member.fail("only a mesh with 'over' has this key; did you mean '{}s'?", member.key());
    }
  }
  if (over) return read_plot(object, *over);
  const std::optional<Json> positions = object.find("positions");
  if (positions && has_expressions(*positions)) return read_moving_mesh(object, *positions);
  return read_plain_mesh(object);
}

}  // namespace pinhole
