#include <glm/vec4.hpp>

#include "base/fail.hpp"
#include "io/models/assemble_parts.hpp"
#include "io/models/conventions.hpp"
#include "io/models/face_batch.hpp"
#include "io/models/origin.hpp"
#include "io/models/ply_records.hpp"
#include "io/models/readers.hpp"

namespace pinhole {
namespace {

using Role = PlyRole;

bool has_color(const PlyElement& element) {
  return element.has(Role::red) && element.has(Role::green) && element.has(Role::blue);
}

/// Turns an element's colour values into ours.
struct ColorScale {
  double full_color = 255;
  double full_alpha = 0;  ///< 0 where there is no alpha.

  Rgba8 operator()(const PlyRecord& record) const {
    const auto level = [&](Role role, double full) { return unit_clamped(record[role] / full); };
    return to_rgba8({level(Role::red, full_color), level(Role::green, full_color),
                     level(Role::blue, full_color),
                     full_alpha > 0 ? level(Role::alpha, full_alpha) : 1});
  }
};

/// Bytes run to 255. Other types come with any range, so their values have to tell.
template <class Values>
ColorScale color_scale(const PlyTable<Values>& table) {
  const PlyProperty* const alpha = table.element().find(Role::alpha);
  const bool has_byte_color = table.element().find(Role::red)->type == Scalar::u8;
  if (has_byte_color && alpha == nullptr) return {};
  std::vector<glm::dvec2> highest(table.blocks(), glm::dvec2(0));
  parallel_tasks(table.blocks(), [&](std::size_t block) {
    glm::dvec2 most{0};
    table.read_block(block, [&](std::size_t /*index*/, const PlyRecord& record) {
      most = {std::max({most.x, record[Role::red], record[Role::green], record[Role::blue]}),
              std::max(most.y, record[Role::alpha])};
    });
    highest[block] = most;
  });
  glm::dvec2 most{0};
  for (const glm::dvec2& block : highest) most = glm::max(most, block);
  ColorScale scale{has_byte_color ? 255 : full_color_level(most.x)};
  // An alpha of 0 throughout is a field that the exporter never set.
  if (alpha != nullptr && most.y > 0) {
    scale.full_alpha = alpha->type == Scalar::u8 ? 255 : full_color_level(most.y);
  }
  return scale;
}

bool is_one_color(std::span<const Rgba8> colors) {
  return colors.empty() || std::ranges::count(colors, colors.front()) == std::ssize(colors);
}

template <class Values>
class PlyReader {
 public:
  PlyReader(std::string_view file, const PlyHeader& header, References& references)
      : header_(header), references_(references) {
    Values values(file, header.body.data());
    for (const PlyElement& element : header.elements) tables_.emplace_back(file, element, values);
    const std::string_view rest = file.substr(values.place() - file.data());
    if (rest.find_first_not_of(std::string_view(" \t\r\n\0", 5)) != std::string_view::npos) {
      references.warn(
          fmt::format("{} bytes follow the records that the header counts", rest.size()));
    }
  }

  Model read() {
    const auto named = [](std::string_view name) {
      return [name](const Table& table) { return table.element().name == name; };
    };
    const auto vertices = std::ranges::find_if(tables_, named("vertex"));
    if (vertices == tables_.end() || vertices->blocks() == 0) fail("the file has no vertices");
    load_textures();
    read_vertices(*vertices);
    for (const Table& table : tables_) {
      if (table.blocks() == 0) continue;
      if (named("face")(table) || named("tristrips")(table)) read_faces(table);
      if (named("edge")(table)) read_edges(table);
    }
    return {.parts = assemble_parts(std::move(pool_), std::move(batches_), materials_).parts};
  }

 private:
  using Table = PlyTable<Values>;

  void load_textures() {
    const auto has_uvs = [](const PlyElement& e) {
      return e.has(Role::u) || e.has(Role::corner_uvs);
    };
    if (std::ranges::none_of(header_.elements, has_uvs)) return;
    for (const std::string& name : header_.texture_names) {
      Material& material = *materials_.emplace_back(std::make_shared<Material>());
      material.maps[MapSlot::color] = {};
      references_.want_texture_file({&material, MapSlot::color}, name);
    }
    references_.load_textures();
    is_textured_ = std::ranges::any_of(materials_, [](const auto& m) { return !m->maps.empty(); });
  }

  /// Beside a texture, colours are filler or a coarser copy of it.
  bool uses_color(const PlyElement& element) const { return !is_textured_ && has_color(element); }

  void read_vertices(const Table& table) {
    const PlyElement& element = table.element();
    if (!element.has(Role::x) || !element.has(Role::y)) fail("the vertices have no x and y");
    check_vertex_count(element.count);
    MeshData& mesh = pool_.vertices;
    mesh.positions.resize(element.count);
    if (element.has(Role::nx)) mesh.normals.resize(element.count);
    if (element.has(Role::u) && element.has(Role::v)) mesh.uvs[0].resize(element.count);
    if (uses_color(element)) mesh.colors.resize(element.count);
    const ColorScale scale = uses_color(element) ? color_scale(table) : ColorScale{};

    glm::dvec3 first{0};
    const auto store = [&](std::size_t index, const PlyRecord& record) {
      const glm::dvec3 position{record[Role::x], record[Role::y], record[Role::z]};
      if (!fits_float(position.x) || !fits_float(position.y) || !fits_float(position.z)) {
        fail("the position of vertex {} is not a finite number below 3e38", index);
      }
      if (index == 0) first = position;
      mesh.positions[index] = position - mesh.origin;
      if (!mesh.normals.empty()) {
        mesh.normals[index] = usable_normal({record[Role::nx], record[Role::ny], record[Role::nz]});
      }
      if (!mesh.uvs[0].empty()) mesh.uvs[0][index] = {record[Role::u], 1 - record[Role::v]};
      if (!mesh.colors.empty()) mesh.colors[index] = scale(record);
    };
    read_near_origin(mesh, [&] {
      parallel_tasks(table.blocks(), [&](std::size_t block) { table.read_block(block, store); });
      return first;
    });
  }

  VertexIndex vertex_index(double written, const Table& table, std::size_t record) const {
    const std::size_t count = pool_.vertices.positions.size();
    if (!(written >= 0 && written < static_cast<double>(count)) ||
        static_cast<VertexIndex>(written) != written) {
      fail("{} {}: index {} is out of range: there are {} vertices", table.element().name, record,
           written, count);
    }
    return static_cast<VertexIndex>(written);
  }

  int material_of(const PlyRecord& record) const {
    const double number = record[Role::texture_number];
    const bool is_known = number >= 0 && number < static_cast<double>(materials_.size());
    return is_known ? static_cast<int>(number) : kNoMaterial;
  }

  void add_face(const Table& table, std::size_t index, const PlyRecord& record, Face& face,
                FaceBatch& batch) const {
    const std::size_t corners = record.indices.size();
    if (corners < 3) fail("face {}: a face needs at least 3 vertices, not {}", index, corners);
    face.positions.resize(corners);
    for (std::size_t k = 0; k < corners; ++k) {
      face.positions[k] = vertex_index(record.indices[k], table, index);
    }
    face.uvs.clear();
    if (!record.corner_uvs.empty() && record.corner_uvs.size() != 2 * corners) {
      fail("face {}: {} texture coordinates for {} vertices", index, record.corner_uvs.size(),
           corners);
    }
    for (std::size_t k = 0; k < record.corner_uvs.size(); k += 2) {
      face.uvs.push_back(static_cast<VertexIndex>(batch.own_uvs.size()));
      batch.own_uvs.emplace_back(record.corner_uvs[k], 1 - record.corner_uvs[k + 1]);
    }
    batch.add(face, pool_.vertices.positions);
  }

  /// An index of -1 starts a new strip.
  void add_strips(const Table& table, std::size_t index, const PlyRecord& record,
                  FaceBatch& batch) const {
    Triangle last{};
    std::size_t length = 0;
    for (const double written : record.indices) {
      length = written == -1 ? 0 : length + 1;
      if (length == 0) continue;
      last = {last[1], last[2], vertex_index(written, table, index)};
      if (length < 3) continue;
      batch.triangles.push_back(length % 2 == 1 ? last : Triangle{last[1], last[0], last[2]});
    }
  }

  void read_faces(const Table& table) {
    const PlyElement& element = table.element();
    if (!element.has(Role::indices)) fail("the faces have no list named vertex_indices");
    // Exporters that write both kinds of colour fill the one that the model lacks with a constant.
    const bool is_colored = uses_color(element) && is_one_color(pool_.vertices.colors);
    const bool is_strips = element.name == "tristrips";
    const ColorScale scale = is_colored ? color_scale(table) : ColorScale{};
    const std::size_t first_block = batches_.size();
    batches_.resize(first_block + table.blocks());
    parallel_tasks(table.blocks(), [&](std::size_t block) {
      FaceBatches& batches = batches_[first_block + block];
      Face face;
      int material = material_of({});
      FaceBatch* batch = &batches[material];
      batch->triangles.reserve(std::min(element.count, Table::kBlockRecords));
      table.read_block(block, [&](std::size_t index, const PlyRecord& record) {
        if (material_of(record) != material) batch = &batches[material = material_of(record)];
        if (is_strips) {
          add_strips(table, index, record, *batch);
        } else {
          add_face(table, index, record, face, *batch);
        }
        if (is_colored) batch->colors.resize(batch->triangles.size(), scale(record));
      });
    });
    if (is_colored) keep_one_kind_of_color();
  }

  /// Keeps the faces' colours if they vary or are the only ones, else the vertices' one colour.
  void keep_one_kind_of_color() {
    std::vector<Rgba8> firsts;
    bool varies = false;
    for (const FaceBatches& batches : batches_) {
      for (const auto& [material, batch] : batches) {
        varies = varies || !is_one_color(batch.colors);
        if (!batch.colors.empty()) firsts.push_back(batch.colors.front());
      }
    }
    if (varies || !is_one_color(firsts)) pool_.vertices.colors = {};
    if (pool_.vertices.colors.empty()) return;
    for (FaceBatches& batches : batches_) {
      for (auto& [material, batch] : batches) batch.colors.clear();
    }
  }

  void read_edges(const Table& table) {
    if (!table.element().has(Role::line_start) || !table.element().has(Role::line_end)) return;
    Polylines& lines = batches_.emplace_back()[material_of({})].lines;
    for (std::size_t block = 0; block < table.blocks(); ++block) {
      table.read_block(block, [&](std::size_t index, const PlyRecord& record) {
        lines.add(std::array{vertex_index(record[Role::line_start], table, index),
                             vertex_index(record[Role::line_end], table, index)});
      });
    }
  }

  const PlyHeader& header_;
  References& references_;
  std::vector<Table> tables_;
  std::vector<std::shared_ptr<Material>> materials_;
  bool is_textured_ = false;
  VertexPool pool_;
  std::vector<FaceBatches> batches_;
};

}  // namespace

Model read_ply(std::span<const std::uint8_t> bytes, References& references) {
  const std::string_view file = model_text(bytes);
  const PlyHeader header = read_ply_header(file);
  if (header.format == PlyFormat::ascii) {
    return PlyReader<PlyTextValues>(file, header, references).read();
  }
  if (header.format == PlyFormat::big_endian) {
    return PlyReader<PlyBinaryValues<std::endian::big>>(file, header, references).read();
  }
  return PlyReader<PlyBinaryValues<std::endian::little>>(file, header, references).read();
}

}  // namespace pinhole
