#include <algorithm>

#include "base/fail.hpp"
#include "io/models/assemble_parts.hpp"
#include "io/models/conventions.hpp"
#include "io/models/face_batch.hpp"
#include "io/models/origin.hpp"
#include "io/models/ply_colors.hpp"
#include "io/models/ply_records.hpp"
#include "io/models/readers.hpp"
#include "io/models/vertex_selection.hpp"

namespace pinhole {
namespace {

using Role = PlyRole;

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
    const auto joins = [&](const Table& table) {
      return table.blocks() > 0 &&
             (named("face")(table) || named("tristrips")(table) || named("edge")(table));
    };
    is_cloud_ = std::ranges::none_of(tables_, joins);
    load_textures();
    read_vertices(*vertices);
    for (const Table& table : tables_) {
      if (joins(table)) named("edge")(table) ? read_edges(table) : read_faces(table);
      const PlyElement& element = table.element();
      if (!has_color(element) &&
          (element.has(Role::red) || element.has(Role::green) || element.has(Role::blue))) {
        references_.warn("colours that lack one of red, green and blue are not drawn");
      }
      if (named("material")(table) && table.blocks() > 0) {
        references_.warn("the materials of a PLY file are not drawn");
      }
    }
    Model model;
    if (!batches_.empty() || colored_edges_.lines.empty()) {
      model.parts =
          assemble_parts(std::move(pool_), std::move(batches_), materials_, references_).parts;
    }
    if (!colored_edges_.lines.empty()) {
      model.parts.push_back({std::make_shared<Mesh>(std::move(colored_edges_))});
    }
    return model;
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
    if (element.has(Role::packed_position)) {
      fail("compressed Gaussian splats are not read; export them as a plain PLY");
    }
    if (!element.has(Role::x) || !element.has(Role::y)) fail("the vertices have no x and y");
    check_vertex_count(element.count);
    MeshData& mesh = pool_.vertices;
    mesh.positions.resize(element.count);
    if (element.has(Role::nx)) mesh.normals.resize(element.count);
    if (element.has(Role::u) && element.has(Role::v)) mesh.uvs[0].resize(element.count);
    const bool is_splats = is_cloud_ && is_gaussian_splats(element);
    if (uses_color(element) || is_splats) mesh.colors.resize(element.count);
    std::vector<std::uint8_t> is_faint(is_splats ? element.count : 0);
    const PlyColorScale scale = uses_color(element) ? color_scale(table) : PlyColorScale{};

    std::vector<glm::dvec3> firsts(table.blocks(), kNoPoint);
    const auto store = [&](std::size_t index, const PlyRecord& record) {
      glm::dvec3 position{record[Role::x], record[Role::y], record[Role::z]};
      if (!fits_floats(position)) {
        if (!is_cloud_) fail("the position of vertex {} is not a finite number below 3e38", index);
        position = kNoPoint;
      } else if (glm::dvec3& first = firsts[index / Table::kBlockRecords]; std::isnan(first.x)) {
        first = position;
      }
      mesh.positions[index] = position - mesh.origin;
      if (!mesh.normals.empty()) {
        mesh.normals[index] = usable_normal({record[Role::nx], record[Role::ny], record[Role::nz]});
      }
      if (!mesh.uvs[0].empty()) mesh.uvs[0][index] = {record[Role::u], 1 - record[Role::v]};
      if (!mesh.colors.empty()) {
        mesh.colors[index] = is_splats ? splat_color(record) : scale(record);
      }
      if (is_splats) is_faint[index] = is_faint_splat(record) ? 1 : 0;
    };
    read_near_origin(mesh, [&] {
      parallel_tasks(table.blocks(), [&](std::size_t block) { table.read_block(block, store); });
      const auto first = std::ranges::find_if(firsts, fits_floats);
      return first == firsts.end() ? kNoPoint : *first;
    });
    if (is_splats) leave_out_faint_splats(is_faint);
  }

  void leave_out_faint_splats(const std::vector<std::uint8_t>& is_faint) {
    references_.warn("Gaussian splats are drawn as points");
    Buffer<VertexIndex> kept;
    for (VertexIndex k = 0; k < is_faint.size(); ++k) {
      if (is_faint[k] == 0) kept.push_back(k);
    }
    // If most are faint, they are the picture.
    if (kept.size() == is_faint.size() || kept.size() < is_faint.size() / 10 + 1) return;
    references_.warn(fmt::format("left out {} under 10% opaque",
                                 counted(is_faint.size() - kept.size(), "splat")));
    pool_.vertices = select_vertices(pool_.vertices, kept);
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
    const PlyColorScale scale = is_colored ? color_scale(table) : PlyColorScale{};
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
    const PlyElement& element = table.element();
    if (!element.has(Role::line_start) || !element.has(Role::line_end)) {
      return references_.warn("edges that have no vertex1 and vertex2 are not drawn");
    }
    const bool is_colored = has_color(element);
    const PlyColorScale scale = is_colored ? color_scale(table) : PlyColorScale{};
    Polylines& lines =
        is_colored ? colored_edges_.lines : batches_.emplace_back()[material_of({})].lines;
    colored_edges_.origin = pool_.vertices.origin;
    for (std::size_t block = 0; block < table.blocks(); ++block) {
      table.read_block(block, [&](std::size_t index, const PlyRecord& record) {
        std::array ends{vertex_index(record[Role::line_start], table, index),
                        vertex_index(record[Role::line_end], table, index)};
        // A line takes its colour from its vertices, so a coloured one needs its own.
        for (VertexIndex& end : std::span(ends).first(is_colored ? 2 : 0)) {
          colored_edges_.positions.push_back(pool_.vertices.positions[end]);
          colored_edges_.colors.push_back(scale(record));
          end = static_cast<VertexIndex>(colored_edges_.positions.size() - 1);
        }
        lines.add(ends);
      });
    }
  }

  const PlyHeader& header_;
  References& references_;
  std::vector<Table> tables_;
  std::vector<std::shared_ptr<Material>> materials_;
  bool is_textured_ = false;
  bool is_cloud_ = false;
  VertexPool pool_;
  MeshData colored_edges_;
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
