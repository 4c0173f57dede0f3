#include "io/models/gltf_primitive.hpp"

#include <numeric>

#include "base/fail.hpp"
#include "io/models/conventions.hpp"
#include "io/models/origin.hpp"

namespace pinhole {
namespace {

std::optional<int> find_attribute(const std::map<std::string, int>& attributes,
                                  const std::string& name) {
  const auto found = attributes.find(name);
  return found == attributes.end() ? std::nullopt : std::optional(found->second);
}

/// Primitives can share one long accessor. Selects the rows that `indices` use, and renumbers them.
void select_used(Buffer<VertexIndex>& indices, Rows& rows, GltfAccessors& accessors) {
  const auto [lowest, highest] = std::ranges::minmax(indices);
  if (highest >= rows.total) {
    fail("index {} is out of range: there are {} vertices", highest, rows.total);
  }
  accessors.spend((highest - lowest) / 8);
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

void connect(int mode, Buffer<VertexIndex> at, MeshData& mesh) {
  const std::size_t group = mode == TINYGLTF_MODE_TRIANGLES ? 3
                            : mode == TINYGLTF_MODE_LINE    ? 2
                                                            : 1;
  if (at.size() % group != 0) fail("{} vertices do not make groups of {}", at.size(), group);
  switch (mode) {
    case TINYGLTF_MODE_POINTS:
      mesh.points = std::move(at);
      return;
    case TINYGLTF_MODE_LINE:
      for (std::size_t k = 0; k < at.size(); k += 2) mesh.lines.add(std::span(at).subspan(k, 2));
      return;
    case TINYGLTF_MODE_LINE_LOOP:
      at.push_back(VertexIndex{at.front()});
      [[fallthrough]];
    case TINYGLTF_MODE_LINE_STRIP:
      if (at.size() >= 2) mesh.lines.add(at);
      return;
    case TINYGLTF_MODE_TRIANGLES:
      mesh.triangles.resize(at.size() / 3);
      for (std::size_t k = 0; k < at.size(); k += 3) {
        mesh.triangles[k / 3] = {at[k], at[k + 1], at[k + 2]};
      }
      return;
    case TINYGLTF_MODE_TRIANGLE_STRIP:
      for (std::size_t k = 0; k + 2 < at.size(); ++k) {
        mesh.triangles.push_back({at[k], at[k + 1 + k % 2], at[k + 2 - k % 2]});
      }
      return;
    case TINYGLTF_MODE_TRIANGLE_FAN:
      for (std::size_t k = 2; k < at.size(); ++k) {
        mesh.triangles.push_back({at[k - 1], at[k], at[0]});
      }
      return;
    default:
      fail("{} is not a primitive mode", mode);
  }
}

/// Encodes by the linear values at which each sRGB level begins, which spares a power a channel.
Buffer<Rgba8> read_colors(int accessor, const Rows& rows, bool keeps_alpha,
                          GltfAccessors& accessors) {
  std::array<double, 255> starts{};
  for (int level = 0; level < 255; ++level) starts[level] = linear_from_srgb((level + 0.5) / 255);
  const auto encode = [&](float linear) {
    return static_cast<std::uint8_t>(std::ranges::upper_bound(starts, linear) - starts.begin());
  };
  Buffer<Rgba8> colors;
  colors.reserve(rows.size());
  const auto add = [&](const glm::vec3& c, float alpha) {
    colors.push_back({encode(c.r), encode(c.g), encode(c.b), to_rgba8({.a = alpha}).a});
  };
  if (accessors.components(accessor) == 3) {
    for (const glm::vec3& c : accessors.read<glm::vec3>(accessor, rows)) add(c, 1);
  } else {
    for (const glm::vec4& c : accessors.read<glm::vec4>(accessor, rows)) {
      add(c, keeps_alpha ? c.a : 1);
    }
  }
  return colors;
}

}  // namespace

std::shared_ptr<const Deformable> read_primitive(const tinygltf::Primitive& primitive,
                                                 const GltfMaterial& material,
                                                 GltfAccessors& accessors) {
  const auto attribute = [&](const std::string& name) {
    return find_attribute(primitive.attributes, name);
  };
  const std::optional<int> positions = attribute("POSITION");
  if (!positions) return nullptr;
  Rows rows = accessors.all_rows(*positions);
  Buffer<VertexIndex> indices;
  if (primitive.indices != -1) {
    indices = accessors.read_indices(primitive.indices);
    if (!indices.empty()) select_used(indices, rows, accessors);
  }
  MeshData mesh;
  mesh.positions = accessors.read<glm::vec3>(*positions, rows);
  if (primitive.indices == -1) {
    indices.resize(rows.total);
    std::iota(indices.begin(), indices.end(), 0);
  }
  if (indices.empty()) return nullptr;
  connect(primitive.mode, std::move(indices), mesh);
  if (mesh.triangles.empty() && mesh.lines.empty() && mesh.points.empty()) return nullptr;
  move_near_origin(mesh);

  if (const auto normals = attribute("NORMAL")) {
    mesh.normals = accessors.read<glm::vec3>(*normals, rows);
  }
  for (glm::vec3& normal : mesh.normals) normal = usable_normal(normal);
  for (int set = 0; set < 2; ++set) {
    const auto uvs = attribute(fmt::format("TEXCOORD_{}", material.texcoords[set]));
    if (uvs) mesh.uvs[set] = accessors.read<glm::vec2>(*uvs, rows);
  }
  if (const auto colors = attribute("COLOR_0")) {
    const bool keeps_alpha =
        material.material != nullptr && material.material->alpha_cutoff != 0.0F;
    mesh.colors = read_colors(*colors, rows, keeps_alpha, accessors);
  }

  const auto shape = std::make_shared<Deformable>();
  for (const std::map<std::string, int>& target : primitive.targets) {
    const auto offsets = [&](const std::string& name) {
      const std::optional<int> accessor = find_attribute(target, name);
      return accessor ? accessors.read<glm::vec3>(*accessor, rows) : Buffer<glm::vec3>();
    };
    shape->targets.push_back({offsets("POSITION"), offsets("NORMAL")});
  }
  for (int set = 0;; ++set) {
    const auto joints = attribute(fmt::format("JOINTS_{}", set));
    const auto weights = attribute(fmt::format("WEIGHTS_{}", set));
    if (!joints || !weights) break;
    shape->influences.push_back(
        {accessors.read<glm::vec4>(*joints, rows), accessors.read<glm::vec4>(*weights, rows)});
  }
  shape->base = std::make_shared<Mesh>(std::move(mesh));
  return shape;
}

}  // namespace pinhole
