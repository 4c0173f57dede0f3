#include "io/scene/mesh_reader.hpp"

#include <cmath>

#include "base/fail.hpp"
#include "io/models/origin.hpp"
#include "io/scene/value_reader.hpp"
#include "mesh/polygon.hpp"

namespace pinhole {
namespace {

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

void read_faces(Json object, MeshData& mesh) {
  const std::optional<Json> faces = object.find("faces");
  Buffer<Rgba8> colors;
  read_attribute(object, "face_colors", faces ? faces->array().size() : 0, "faces", colors,
                 read_stored_color);
  if (!faces) return;
  std::vector<VertexIndex> indices;
  std::size_t face = 0;
  for (const Json list : faces->array()) {
    read_indices(list, 3, mesh.positions.size(), indices);
    naming(list, [&] { append_polygon(mesh, indices); });
    if (!colors.empty()) mesh.triangle_colors.resize(mesh.triangles.size(), colors[face++]);
  }
}

}  // namespace

MeshPtr read_mesh(Json object) {
  object.object({"positions", "faces", "lines", "colors", "normals", "uvs", "face_colors"});
  MeshData mesh;
  if (const std::optional<Json> positions = object.find("positions")) {
    read_positions(*positions, mesh);
  }
  const std::size_t vertices = mesh.positions.size();
  read_attribute(object, "colors", vertices, "positions", mesh.colors, read_stored_color);
  read_attribute(object, "normals", vertices, "positions", mesh.normals,
                 [](Json normal) { return read_point(normal, 3, 3); });
  read_attribute(object, "uvs", vertices, "positions", mesh.uvs[0],
                 [](Json uv) { return read_point(uv, 2, 2); });
  read_faces(object, mesh);
  if (const std::optional<Json> lines = object.find("lines")) {
    std::vector<VertexIndex> indices;
    for (const Json list : lines->array()) {
      read_indices(list, 2, vertices, indices);
      mesh.lines.add(indices);
    }
  }
  return std::make_shared<const Mesh>(std::move(mesh));
}

}  // namespace pinhole
