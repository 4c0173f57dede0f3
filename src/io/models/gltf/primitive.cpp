#include "io/models/gltf/primitive.hpp"

#include <algorithm>
#include <numeric>

#include "base/text.hpp"
#include "io/models/conventions.hpp"
#include "io/models/gltf/accessors.hpp"
#include "io/models/gltf/draco.hpp"
#include "io/models/origin.hpp"

namespace pinhole {
namespace {

/// Primitives can share one long accessor. Selects the rows that `indices` use, and renumbers them.
void select_used(Buffer<VertexIndex>& indices, Rows& rows, References& references) {
  const auto [lowest, highest] = std::ranges::minmax(indices);
  if (highest >= rows.total) {
    fail("index {} is out of range: there are {} vertices", highest, rows.total);
  }
  references.count_unpacked((highest - lowest) / 2);
  std::vector<std::uint8_t> is_used(highest - lowest + std::size_t{1});
  for (const VertexIndex index : indices) is_used[index - lowest] = 1;
  if (static_cast<std::size_t>(std::ranges::count(is_used, 1)) == rows.total) return;
  Buffer<VertexIndex> renumbered(is_used.size());
  for (VertexIndex k = 0; k < is_used.size(); ++k) {
    if (is_used[k] == 0) continue;
    renumbered[k] = static_cast<VertexIndex>(rows.selection.size());
    rows.selection.push_back(lowest + k);
  }
  for (VertexIndex& index : indices) index = renumbered[index - lowest];
}

/// Encodes by the linear values at which each sRGB level begins, which spares a power a channel.
Buffer<Rgba8> read_colors(const Accessor& accessor, const Rows& rows, bool keeps_alpha) {
  static const std::array<double, 255> starts = [] {
    std::array<double, 255> table{};
    for (int level = 0; level < 255; ++level) table[level] = linear_from_srgb((level + 0.5) / 255);
    return table;
  }();
  const auto encode = [&](float linear) {
    return static_cast<std::uint8_t>(std::ranges::upper_bound(starts, linear) - starts.begin());
  };
  Buffer<Rgba8> colors;
  const auto add = [&](const glm::vec3& c, float alpha) {
    colors.push_back({encode(c.r), encode(c.g), encode(c.b), to_rgba8({.a = alpha}).a});
  };
  if (accessor.components() == 3) {
    for (const glm::vec3& c : accessor.read<glm::vec3>(rows)) add(c, 1);
  } else {
    for (const glm::vec4& c : accessor.read<glm::vec4>(rows)) add(c, keeps_alpha ? c.a : 1);
  }
  return colors;
}

}  // namespace

class GltfPrimitive::Reader {
 public:
  explicit Reader(const GltfPrimitive& primitive)
      : primitive_(primitive), document_(primitive.document_), mode_(primitive.mode_) {}

  std::shared_ptr<const Deformable> read(std::size_t& lost_points) {
    if (const GltfObject& draco = primitive_.draco_) {
      draco_.emplace(document_.view_bytes(document_.views.index(draco.require("bufferView"))),
                     document_.references);
    }
    const std::optional<Accessor> positions = attribute("POSITION");
    if (!positions) return nullptr;
    rows_ = positions->all_rows();
    Buffer<VertexIndex> indices = read_indices();
    if (indices.empty()) return nullptr;
    mesh_.positions = positions->read<glm::vec3>(rows_);
    if (mode_ == Mode::points) {
      lost_points = std::erase_if(
          indices, [&](VertexIndex index) { return !is_finite_point(mesh_.positions[index]); });
      if (indices.empty()) return nullptr;
      if (lost_points > 0) reselect(indices, *positions);
    }
    connect(std::move(indices));
    if (mesh_.triangles.empty() && mesh_.lines.empty() && mesh_.points.empty()) return nullptr;
    move_near_origin(mesh_);
    read_attributes();

    const auto shape = std::make_shared<Deformable>();
    read_deformations(*shape);
    shape->base = std::make_shared<Mesh>(std::move(mesh_));
    return shape;
  }

 private:
  std::optional<Accessor> attribute(const std::string& name) {
    const auto found = primitive_.attributes_.find(name);
    if (found == primitive_.attributes_.end()) return {};
    const GltfObject packed = primitive_.draco_.object("attributes");
    if (!draco_ || !packed.find(name)) return Accessor(document_, found->second);
    return Accessor(document_, found->second, draco_->attribute(packed.whole(name)));
  }

  /// Exporters write NaN where they had nothing to go by.
  template <class Entry>
  Buffer<Entry> finite_entries(const std::optional<Accessor>& accessor) const {
    if (!accessor) return {};
    Buffer<Entry> entries = accessor->read<Entry>(rows_);
    for (Entry& entry : entries) {
      if (!std::isfinite(glm::dot(entry, Entry(1)))) entry = Entry(0);
    }
    return entries;
  }

  Buffer<VertexIndex> read_indices() {
    Buffer<VertexIndex> indices = draco_ ? draco_->indices() : Buffer<VertexIndex>();
    if (!indices.empty()) {
      mode_ = Mode::triangles;
    } else if (primitive_.indices_) {
      indices = Accessor(document_, *primitive_.indices_).read_indices();
    } else {
      check_vertex_count(rows_.total);
      // The positions that go with these must fit too, before either is made.
      document_.references.count_unpacked(rows_.total * sizeof(Triangle));
      indices.resize(rows_.total);
      std::iota(indices.begin(), indices.end(), 0);
      return indices;
    }
    if (!indices.empty()) select_used(indices, rows_, document_.references);
    return indices;
  }

  /// Narrows the rows to those that `indices` still use.
  void reselect(Buffer<VertexIndex>& indices, const Accessor& positions) {
    if (!rows_.selection.empty()) {
      for (VertexIndex& index : indices) index = rows_.selection[index];
    }
    rows_.selection.clear();
    select_used(indices, rows_, document_.references);
    mesh_.positions = positions.read<glm::vec3>(rows_);
  }

  void connect(Buffer<VertexIndex> at) {
    const std::size_t group = mode_ == Mode::triangles ? 3 : mode_ == Mode::lines ? 2 : 1;
    if (at.size() % group != 0) fail("{} vertices do not make groups of {}", at.size(), group);
    switch (mode_) {
      case Mode::points:
        mesh_.points = std::move(at);
        return;
      case Mode::lines:
        for (std::size_t k = 0; k < at.size(); k += 2) mesh_.lines.add(std::span(at).subspan(k, 2));
        return;
      case Mode::line_loop:
        at.push_back(VertexIndex{at.front()});
        [[fallthrough]];
      case Mode::line_strip:
        if (at.size() >= 2) mesh_.lines.add(at);
        return;
      case Mode::triangles:
        mesh_.triangles.resize(at.size() / 3);
        for (std::size_t k = 0; k < at.size(); k += 3) {
          mesh_.triangles[k / 3] = {at[k], at[k + 1], at[k + 2]};
        }
        return;
      case Mode::strip:
        for (std::size_t k = 0; k + 2 < at.size(); ++k) {
          mesh_.triangles.push_back({at[k], at[k + 1 + k % 2], at[k + 2 - k % 2]});
        }
        return;
      case Mode::fan:
        for (std::size_t k = 2; k < at.size(); ++k) {
          mesh_.triangles.push_back({at[k - 1], at[k], at[0]});
        }
        return;
    }
  }

  void read_attributes() {
    const PrimitiveLook& look = primitive_.look_;
    mesh_.normals = finite_entries<glm::vec3>(attribute("NORMAL"));
    mesh_.is_faceted = mesh_.normals.empty();
    if (!mesh_.is_faceted) mesh_.tangents = finite_entries<glm::vec4>(attribute("TANGENT"));
    for (int set = 0; set < 2; ++set) {
      mesh_.uvs[set] =
          finite_entries<glm::vec2>(attribute(fmt::format("TEXCOORD_{}", look.texcoords[set])));
    }
    if (const auto colors = attribute("COLOR_0")) {
      mesh_.colors = read_colors(*colors, rows_, look.uses_alpha);
    }
  }

  void read_deformations(Deformable& shape) {
    for (const Attributes& target : primitive_.targets_) {
      const auto offsets = [&](const std::string& name, bool is_used) {
        const auto found = target.find(name);
        if (!is_used || found == target.end()) return Buffer<glm::vec3>();
        return finite_entries<glm::vec3>(Accessor(document_, found->second));
      };
      shape.targets.push_back({offsets("POSITION", true), offsets("NORMAL", !mesh_.normals.empty()),
                               offsets("TANGENT", !mesh_.tangents.empty())});
    }
    for (int set = 0;; ++set) {
      const auto joints = attribute(fmt::format("JOINTS_{}", set));
      const auto weights = attribute(fmt::format("WEIGHTS_{}", set));
      if (!joints || !weights) break;
      shape.influences.push_back(
          {joints->read<glm::vec4>(rows_), finite_entries<glm::vec4>(weights)});
    }
  }

  const GltfPrimitive& primitive_;
  const GltfDocument& document_;
  Mode mode_;
  std::optional<DracoGeometry> draco_;
  Rows rows_;
  MeshData mesh_;
};

GltfPrimitive::GltfPrimitive(const GltfDocument& document, const GltfObject& source,
                             GltfMaterials& materials)
    : document_(document),
      source_(source),
      indices_(document.accessors.index(source, "indices")),
      attributes_(attributes_of(GltfObject(source.require("attributes")))),
      draco_(source.extension("KHR_draco_mesh_compression")) {
  const std::size_t mode = source.whole("mode", static_cast<std::size_t>(Mode::triangles));
  if (mode > static_cast<std::size_t>(Mode::fan)) source.fail("{} is not a primitive mode", mode);
  mode_ = static_cast<Mode>(mode);
  for (const Json target : source.list("targets")) {
    for (const auto& [name, accessor] : targets_.emplace_back(attributes_of(GltfObject(target)))) {
      if (name != "COLOR_0" && !name.starts_with("TEXCOORD_")) continue;
      document.references.warn(fmt::format("morph targets do not change {}", in_quotes(name)));
    }
  }
  look_ = materials.look_of(source, mode_ >= Mode::triangles);
}

GltfPrimitive::Attributes GltfPrimitive::attributes_of(const GltfObject& names) const {
  Attributes attributes;
  for (const Json member : names.members()) {
    if (member.is(Json::Type::null) || member.number() == -1) continue;
    attributes[member.key()] = document_.accessors.index(member);
  }
  return attributes;
}

std::shared_ptr<const Deformable> GltfPrimitive::read(std::size_t& lost_points) const {
  return naming(source_, [&] { return Reader(*this).read(lost_points); });
}

}  // namespace pinhole
