#include <algorithm>
#include <array>
#include <glm/ext/matrix_transform.hpp>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "base/fail.hpp"
#include "base/portable_math.hpp"
#include "base/text.hpp"
#include "io/models/conventions.hpp"
#include "io/models/package/part_builder.hpp"
#include "io/models/package/slicer_project.hpp"
#include "io/models/package/values.hpp"
#include "io/models/readers.hpp"

namespace pinhole {
namespace {

constexpr std::array<XmlList, 2> kAmfLists{{{"vertices", "vertex"}, {"volume", "triangle"}}};

std::string_view text_of(XmlNode parent, const char* child) {
  return parent.child(child).text().get();
}

/// What a vertex or triangle has beside its place.
struct Looks {
  std::optional<Rgba8> color;
  bool has_formula = false;
  bool has_texture = false;
  bool is_curved = false;
};

Looks looks_of(XmlNode node) {
  Looks looks{.has_texture = !node.child("texmap").empty() || !node.child("map").empty(),
              .is_curved = !node.child("normal").empty()};
  const XmlNode color = node.child("color");
  if (color.empty()) return looks;
  const auto channel = [&](const char* name) {
    const std::string_view text = without_blanks(text_of(color, name));
    const std::optional<double> value = try_number(text);
    looks.has_formula = looks.has_formula || (!value && !text.empty());
    return unit_clamped(value.value_or(0));
  };
  Color value{channel("r"), channel("g"), channel("b"), channel("a")};
  // Programs disagree on whether 0 or 1 is opaque, and nobody means a part to be invisible.
  if (value.a == 0) value.a = 1;
  if (!looks.has_formula) looks.color = to_rgba8(value);
  return looks;
}

struct Vertex {
  glm::dvec3 position;
  Looks looks;
};

struct Face {
  Triangle corners;
  Looks looks;
};

Vertex read_amf_vertex(XmlNode node) {
  const XmlNode place = node.child("coordinates");
  return {{to_number(text_of(place, "x"), "a vertex's x"),
           to_number(text_of(place, "y"), "a vertex's y"),
           to_number(text_of(place, "z"), "a vertex's z")},
          looks_of(node)};
}

Face read_face(XmlNode node) {
  return {{to_index(text_of(node, "v1"), "a triangle's v1"),
           to_index(text_of(node, "v2"), "a triangle's v2"),
           to_index(text_of(node, "v3"), "a triangle's v3")},
          looks_of(node)};
}

/// PrusaSlicer's scale and mirror, then turns about x, y and z in degrees, then a shift.
glm::dmat4 placement_of(XmlNode instance) {
  glm::dmat4 turns(1);
  glm::dvec3 scale(1);
  glm::dvec3 shift(0);
  for (int axis = 0; axis < 3; ++axis) {
    const auto number = [&](std::string name, double otherwise) {
      name += "xyz"[axis];
      return to_number(text_of(instance, name.c_str()), name, otherwise);
    };
    scale[axis] = number("scale", 1) * number("mirror", 1);
    shift[axis] = number("delta", 0);
    // PrusaSlicer, which alone writes a scale, gives its turns in radians.
    const double angle = number("r", 0);
    const bool is_in_radians = !instance.child("scalex").empty();
    const auto [sin, cos] =
        portable::sincos_degrees(is_in_radians ? portable::degrees(angle) : angle);
    const int u = (axis + 1) % 3;
    const int v = (axis + 2) % 3;
    glm::dmat4 turn(1);
    turn[u][u] = turn[v][v] = cos;
    turn[u][v] = sin;
    turn[v][u] = -sin;
    turns = turn * turns;
  }
  return glm::translate(glm::dmat4(1), shift) * glm::scale(turns, scale);
}

SlicerVolume slicer_settings(XmlNode node) {
  constexpr std::string_view kPrefix = "slic3r.";
  SlicerVolume volume;
  for (const XmlNode entry : node.children("metadata")) {
    const std::string_view key = attribute_of(entry, "type");
    volume.set(key.substr(key.starts_with(kPrefix) ? kPrefix.size() : 0), entry.text().get());
  }
  return volume;
}

class AmfReader {
 public:
  AmfReader(std::span<const std::uint8_t> bytes, References& references)
      : references_(references), file_(bytes, references, kAmfLists) {}

  Model read() {
    const XmlNode root = file_.root();
    if (name_of(root) != "amf") fail("it is not an AMF model");
    std::vector<XmlNode> shapes;
    std::set<std::string_view> placed;
    for (const XmlNode node : root) {
      const std::string_view kind = name_of(node);
      if (kind == "material") materials_[id_of(node, "id")] = node;
      if (kind == "metadata" && attribute_of(node, "type") == "slic3rpe_config") {
        filaments_ = read_prusa_filaments(node.text().get());
      }
      if (kind != "object" && kind != "constellation") continue;
      shapes.push_back(node);
      // Some programs number objects and constellations apart.
      if (kind == "object" || !shapes_.contains(id_of(node, "id"))) {
        shapes_[id_of(node, "id")] = node;
      }
      for (const XmlNode copy : node.children("instance")) placed.insert(id_of(copy, "objectid"));
    }
    const glm::dmat4 to_millimetres =
        glm::scale(glm::dmat4(1), glm::dvec3(millimetres_per(attribute_of(root, "unit"))));
    Parts parts;
    for (const XmlNode shape : shapes) {
      if (placed.contains(id_of(shape, "id")) && shapes_[id_of(shape, "id")] == shape) continue;
      place_parts(parts, parts_of(shape), to_millimetres, references_);
    }
    return model_of(std::move(parts), Axis::z, references_);
  }

 private:
  static std::string_view id_of(XmlNode node, std::string_view attribute) {
    return without_blanks(attribute_of(node, attribute));
  }

  const Parts& parts_of(XmlNode shape) {
    return *naming(fmt::format("{} {}", name_of(shape), in_quotes(id_of(shape, "id"))),
                   [&] { return &assemblies_.get(shape, [&] { return read_shape(shape); }); });
  }

  Parts read_shape(XmlNode shape) {
    Parts parts;
    for (const XmlNode mesh : shape.children("mesh")) {
      for (ModelPart& part : read_mesh(mesh)) parts.push_back(std::move(part));
    }
    for (const XmlNode copy : shape.children("instance")) {
      const auto found = shapes_.find(id_of(copy, "objectid"));
      if (found == shapes_.end()) fail("there is no object {}", in_quotes(id_of(copy, "objectid")));
      place_parts(parts, parts_of(found->second), placement_of(copy), references_);
    }
    return parts;
  }

  void warn_of_undrawn(const Looks& looks) {
    if (looks.has_formula) references_.warn("colours that are formulas are not drawn");
    if (looks.has_texture) references_.warn("the textures of an AMF file are not drawn");
    if (looks.is_curved) references_.warn("curved triangles are drawn flat");
  }

  /// Its own, else its object's, else its material's, else its filament's.
  std::optional<Rgba8> volume_color(XmlNode volume, std::uint32_t filament) {
    const auto found = materials_.find(id_of(volume, "materialid"));
    const XmlNode material = found == materials_.end() ? XmlNode() : found->second;
    for (const XmlNode node : {volume, volume.parent().parent(), material}) {
      const Looks looks = looks_of(node);
      warn_of_undrawn(looks);
      if (looks.color) return looks.color;
    }
    if (!material.child("composite").empty()) {
      references_.warn("the colours of mixed materials are not drawn");
    }
    return filaments_.color(filament);
  }

  Parts read_mesh(XmlNode mesh) {
    const XmlNode list = mesh.child("vertices");
    const Buffer<Vertex> vertices = file_.read_values<Vertex>(list, "vertex", read_amf_vertex);
    warn_of_undrawn({.is_curved = !list.child("edge").empty() || !mesh.child("edge").empty()});
    Buffer<glm::dvec3> positions;
    for (const Vertex& vertex : vertices) {
      positions.push_back(vertex.position);
      warn_of_undrawn(vertex.looks);
    }
    const std::uint32_t object_filament = slicer_settings(mesh.parent()).filament;
    PartBuilder builder;
    for (const XmlNode volume : mesh.children("volume")) {
      const SlicerVolume slicer = slicer_settings(volume);
      if (!slicer.is_drawn(references_)) continue;
      const std::optional<Rgba8> plain =
          volume_color(volume, slicer.filament != 0 ? slicer.filament : object_filament);
      for (const Face& face : file_.read_values<Face>(volume, "triangle", read_face)) {
        warn_of_undrawn(face.looks);
        const std::optional<Rgba8> own = face.looks.color;
        Coat coat = Coat::of(own ? own : plain);
        for (int k = 0; k < 3 && !own && face.corners[k] < vertices.size(); ++k) {
          const std::optional<Rgba8> color = vertices[face.corners[k]].looks.color;
          if (color && !coat.colors) coat = Coat::of(to_rgba8(kUnstatedColor));
          if (color && coat.colors) (*coat.colors)[k] = *color;
        }
        builder.add(face.corners, coat);
      }
    }
    MeshData pool;
    set_positions(pool, positions);
    return builder.finish(pool);
  }

  References& references_;
  XmlFile file_;
  Filaments filaments_;
  std::map<std::string_view, XmlNode> materials_;
  std::map<std::string_view, XmlNode> shapes_;
  Assemblies<XmlNode> assemblies_;
};

}  // namespace

Model read_amf(std::span<const std::uint8_t> bytes, References& references) {
  if (!starts_as_zip(bytes)) return AmfReader(bytes, references).read();
  const ZipArchive archive(bytes, references);
  std::vector<std::string> names = archive.names();
  std::erase_if(names, [](const std::string& name) { return name.starts_with("__macosx/"); });
  if (names.size() > 1) {
    std::erase_if(names, [](const std::string& name) { return !name.ends_with(".amf"); });
  }
  if (names.size() != 1) fail("the zip archive holds {} AMF files instead of one", names.size());
  const Bytes text = archive.unpack(names[0]).value_or(Bytes());
  return AmfReader(text, references).read();
}

}  // namespace pinhole
