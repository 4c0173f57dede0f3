#include <algorithm>
#include <array>
#include <glm/ext/matrix_transform.hpp>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <utility>

#include "base/fail.hpp"
#include "base/portable_math.hpp"
#include "base/text.hpp"
#include "io/models/dxf/shapes.hpp"
#include "io/models/package/assembly.hpp"
#include "io/models/readers.hpp"
#include "mesh/polygon.hpp"

namespace pinhole {
namespace {

/// 0xRRGGBB, or kInk.
using DxfColor = int;
/// Colour 7, which is black on paper and white on a screen: the model's default.
constexpr DxfColor kInk = -1;
constexpr int kByBlock = 0;
constexpr int kByLayer = 256;
constexpr int kPolyfaceFlag = 64;

/// AutoCAD's palette: nine named colours, then 24 hues in five shades, full and pale, then greys.
DxfColor indexed_color(int index) {
  constexpr std::array kNamed{kInk,     0xFF0000, 0xFFFF00, 0x00FF00, 0x00FFFF,
                              0x0000FF, 0xFF00FF, kInk,     0x808080, 0xC0C0C0};
  constexpr std::array kShades{255, 204, 153, 127, 76};
  constexpr std::array kGreys{51, 91, 132, 173, 214, 255};
  if (index < 0 || index > 255) return kInk;
  if (index < 10) return kNamed[index];
  if (index >= 250) return kGreys[index - 250] * 0x010101;
  DxfColor color = 0;
  for (const int primary : {0, 8, 16}) {
    const int apart = (index / 10 - 1 - primary + 24) % 24;
    const int quarters = std::clamp(8 - std::min(apart, 24 - apart), 0, 4);
    const int eighths = index % 2 == 0 ? 2 * quarters : 4 + quarters;
    color = color << 8 | kShades[index % 10 / 2] * eighths / 8;
  }
  return color;
}

struct Layer {
  DxfColor color = kInk;
  bool is_hidden = false;
};

/// What the entities of a block may take from the INSERT that places it.
struct Inherited {
  DxfColor color = kInk;
  DxfColor layer_color = kInk;  ///< For those on layer 0.
  bool is_in_block = false;
};

struct Block {
  glm::dvec3 base{0};
  std::span<const DxfRecord> entities;
  bool is_external = false;
};

ModelPart part_of(DxfShapes shapes, DxfColor color) {
  MeshData mesh{.lines = std::move(shapes.lines), .points = std::move(shapes.points)};
  set_positions(mesh, shapes.positions);
  for (std::size_t k = 0; k < shapes.faces.size(); ++k) append_polygon(mesh, shapes.faces[k]);
  ModelPart part{.mesh = std::make_shared<Mesh>(std::move(mesh))};
  if (color == kInk) return part;
  const auto byte = [&](int shift) { return static_cast<std::uint8_t>(color >> shift); };
  part.material =
      std::make_shared<Material>(Material{.color = to_color({byte(16), byte(8), byte(0), 255})});
  return part;
}

class DxfReader {
 public:
  DxfReader(std::span<const std::uint8_t> bytes, References& references)
      : references_(references), sections_(read_dxf_sections(bytes)) {}

  Model read() {
    for (const DxfRecord& record : sections_.tables) {
      if (record.type != "LAYER") continue;
      // A layer that is off has a negative colour, and flag 1 freezes one.
      layers_[lower_case(record.text(2))] = {
          color_of(record, kInk, kInk), record.integer(62) < 0 || (record.integer(70) & 1) != 0};
    }
    const std::vector<DxfRecord>& records = sections_.blocks;
    for (auto at = records.begin(); at != records.end(); ++at) {
      if (at->type != "BLOCK") continue;
      const auto end = std::find_if(at + 1, records.end(), [](const DxfRecord& record) {
        return record.type == "ENDBLK" || record.type == "BLOCK";
      });
      blocks_[lower_case(at->text(2))] = {at->point(10), {at + 1, end}, (at->integer(70) & 4) != 0};
    }
    const glm::dmat4 y_up_from_z_up(glm::dmat3(1, 0, 0, 0, 0, -1, 0, 1, 0));
    Parts parts;
    place_parts(parts, draw(sections_.entities, {}), y_up_from_z_up, references_);
    if (!curves_.empty()) {
      references_.note("these curves are drawn as short straight lines: " + listed(curves_));
    }
    if (!left_out_.empty()) references_.warn("these entities are not drawn: " + listed(left_out_));
    return model_of(std::move(parts), Axis::y, references_);
  }

 private:
  /// By type, each entity's line.
  using Tally = std::map<std::string, std::set<std::size_t>>;
  using Drawing = std::map<DxfColor, DxfShapes>;

  static std::string listed(const Tally& tally) {
    std::string list;
    for (const auto& [type, lines] : tally) {
      list += fmt::format("{}{} {}", list.empty() ? "" : ", ", lines.size(), in_quotes(type));
    }
    return list;
  }

  static DxfColor color_of(const DxfRecord& record, DxfColor of_block, DxfColor of_layer) {
    if (!record.text(420).empty()) return record.integer(420) & 0xFFFFFF;
    const int index = std::abs(record.integer(62, kByLayer));
    return index == kByBlock ? of_block : index == kByLayer ? of_layer : indexed_color(index);
  }

  Parts draw(std::span<const DxfRecord> records, const Inherited& inherited) {
    Parts parts;
    Drawing drawing;
    for (auto at = records.begin(); at != records.end();) {
      const DxfRecord& entity = *at++;
      const auto first_vertex = at;
      while (at != records.end() && at->type == "VERTEX") ++at;
      try {
        draw_entity(entity, {first_vertex, at}, inherited, drawing, parts);
      } catch (const Error& error) {
        fail("line {}: {}: {}", entity.line, in_quotes(entity.type), error.what());
      }
    }
    for (auto& [color, shapes] : drawing) {
      if (!shapes.positions.empty()) parts.push_back(part_of(std::move(shapes), color));
    }
    return parts;
  }

  void draw_entity(const DxfRecord& entity, std::span<const DxfRecord> vertices,
                   const Inherited& inherited, Drawing& drawing, Parts& parts) {
    // A block is drawn anew for each colour that it inherits.
    references_.count_unpacked(16 * (entity.groups.size() + 8 * vertices.size() + 1));
    const std::string& type = entity.type;
    const std::string layer_name = lower_case(entity.text(8));
    Layer layer = layers_[layer_name];
    if (inherited.is_in_block && (layer_name == "0" || layer_name.empty())) {
      layer = {inherited.layer_color};
    }
    if (layer.is_hidden || entity.integer(60) == 1 || type == "SEQEND" || type == "VIEWPORT" ||
        type == "ATTDEF" || (type == "POINT" && layer_name == "defpoints")) {
      return;
    }
    const DxfColor color = color_of(entity, inherited.color, layer.color);
    if (entity.integer(67) == 1) {
      left_out_[type + " in paper space"].insert(entity.line);
    } else if (type == "INSERT" || type.ends_with("DIMENSION") || type == "ACAD_TABLE") {
      insert(entity, {color, layer.color, true}, parts);
    } else if (type == "POLYLINE" && (entity.integer(70) & kPolyfaceFlag) != 0) {
      draw_polyface(vertices, inherited.color, color, drawing);
    } else {
      DxfShapes& shapes = drawing[color];
      const std::size_t before = shapes.positions.size();
      if (!draw_dxf_entity(entity, vertices, shapes)) left_out_[type].insert(entity.line);
      references_.count_unpacked(64 * (shapes.positions.size() - before));
      if (is_dxf_curve(entity)) curves_[type].insert(entity.line);
      if (type == "MESH" && entity.integer(91) > 0) {
        references_.warn("a MESH is drawn without its smoothing");
      }
    }
  }

  /// Records that have indices are faces. These count from 1, and a sign hides an edge.
  static void draw_polyface(std::span<const DxfRecord> records, DxfColor of_block, DxfColor of_mesh,
                            Drawing& drawing) {
    std::vector<glm::dvec3> positions;
    for (const DxfRecord& record : records) {
      if (record.integer(71) == 0) positions.push_back(record.point(10));
    }
    std::vector<glm::dvec3> corners;
    for (const DxfRecord& record : records) {
      corners.clear();
      for (int code = 71; code <= 74 && record.integer(code) != 0; ++code) {
        const std::size_t number = std::abs(record.integer(code));
        if (number > positions.size()) {
          fail("vertex {} is out of range: there are {}", number, positions.size());
        }
        corners.push_back(positions[number - 1]);
      }
      if (!corners.empty()) drawing[color_of(record, of_block, of_mesh)].add_face(corners);
    }
  }

  void insert(const DxfRecord& entity, const Inherited& inherited, Parts& parts) {
    const std::string name = lower_case(entity.text(2));
    const auto found = blocks_.find(name);
    if (found == blocks_.end() || found->second.is_external) {
      return references_.warn(
          fmt::format("block {} is not in the file, and is not drawn", in_quotes(entity.text(2))));
    }
    const Block& block = found->second;
    const Parts& contents = assemblies_.get({name, inherited.color, inherited.layer_color},
                                            [&] { return draw(block.entities, inherited); });
    // A dimension's block holds its lines where they are.
    if (entity.type.ends_with("DIMENSION")) {
      return place_parts(parts, contents, glm::dmat4(1), references_);
    }
    const auto [sin, cos] = portable::sincos_degrees(entity.number(50));
    const glm::dmat4 world_from_grid = glm::translate(world_from_plane(entity), entity.point(10)) *
                                       glm::dmat4(glm::dmat3(cos, sin, 0, -sin, cos, 0, 0, 0, 1));
    const glm::dvec3 scale(entity.number(41, 1), entity.number(42, 1), entity.number(43, 1));
    const glm::dvec3 spacing(entity.number(44), entity.number(45), 0);
    const bool is_array = entity.type == "INSERT" && !contents.empty();
    const int columns = is_array ? std::max(entity.integer(70), 1) : 1;
    const int rows = is_array ? std::max(entity.integer(71), 1) : 1;
    for (int row = 0; row < rows; ++row) {
      for (int column = 0; column < columns; ++column) {
        const glm::dmat4 cell =
            glm::translate(world_from_grid, spacing * glm::dvec3(column, row, 0));
        place_parts(parts, contents, glm::translate(glm::scale(cell, scale), -block.base),
                    references_);
      }
    }
  }

  References& references_;
  DxfSections sections_;
  std::map<std::string, Layer> layers_;
  std::map<std::string, Block> blocks_;
  Assemblies<std::tuple<std::string, DxfColor, DxfColor>> assemblies_;
  Tally curves_;
  Tally left_out_;
};

}  // namespace

Model read_dxf(std::span<const std::uint8_t> bytes, References& references) {
  return DxfReader(bytes, references).read();
}

}  // namespace pinhole
