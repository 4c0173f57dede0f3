#include <algorithm>
#include <map>
#include <utility>

#include "base/fail.hpp"
#include "base/matrices.hpp"
#include "base/text.hpp"
#include "io/models/assimp/faults.hpp"
#include "io/models/assimp/import.hpp"
#include "io/models/assimp/materials.hpp"
#include "io/models/assimp/motion.hpp"
#include "io/models/conventions.hpp"
#include "io/models/origin.hpp"
#include "io/models/package/assembly.hpp"
#include "io/models/package/glossiness.hpp"
#include "io/models/readers.hpp"
#include "io/models/two_sided.hpp"
#include "mesh/polygon.hpp"

namespace pinhole {
namespace {

Buffer<Rgba8> colors_of(const ImportedMesh& source) {
  Buffer<Rgba8> colors;
  for (const glm::vec4& c : source.colors) {
    colors.push_back(
        to_rgba8({unit_clamped(c.r), unit_clamped(c.g), unit_clamped(c.b), unit_clamped(c.a)}));
  }
  // Where a file leaves colours or their alpha out, some importers give zeros.
  if (std::ranges::count(colors, Rgba8{}) == std::ssize(colors)) return {};
  if (std::ranges::count(colors, 0, &Rgba8::a) == std::ssize(colors)) {
    for (Rgba8& color : colors) color.a = 255;
  }
  return colors;
}

/// The first UV set stands in for any that the mesh lacks.
MeshPtr mesh_of(const ImportedMesh& source, std::span<const std::uint32_t> uv_sets) {
  MeshData mesh{.positions = source.positions, .colors = colors_of(source)};
  for (const glm::vec3& normal : source.normals) mesh.normals.push_back(usable_normal(normal));
  for (std::size_t k = 0; k < std::max<std::size_t>(uv_sets.size(), 1); ++k) {
    const bool has_set = k < uv_sets.size() && uv_sets[k] < source.uvs.size();
    if (!source.uvs.empty()) mesh.uvs[k] = source.uvs[has_set ? uv_sets[k] : 0];
  }
  move_near_origin(mesh);
  std::span<const VertexIndex> rest = source.indices;
  for (const std::uint32_t size : source.face_sizes) {
    if (size > rest.size()) fail("a face has no vertices");
    if (size == 1) mesh.points.push_back(rest[0]);
    if (size == 2) mesh.lines.add(rest.first(size));
    if (size >= 3) append_polygon(mesh, rest.first(size));
    rest = rest.subspan(size);
  }
  return std::make_shared<Mesh>(std::move(mesh));
}

class SceneReader {
 public:
  SceneReader(ImportedScene scene, std::string extension, References& references)
      : scene_(std::move(scene)), extension_(std::move(extension)), references_(references) {}

  Model read() {
    pass_on_log(scene_.log, references_);
    for (const ImportedNode& node : scene_.nodes) add_node(node);
    for (std::size_t node = 0; node < scene_.nodes.size(); ++node) {
      for (const std::uint32_t mesh : scene_.nodes[node].meshes) place(node, mesh);
    }
    if (rig_.placements.empty()) return model_of({}, Axis::y, references_);
    note_unused_fixtures();
    references_.load_textures();
    for (const auto& [index, mapped] : materials_) {
      if (mapped.has_glossiness_map) roughen_by_glossiness_map(*mapped.material, 1, references_);
    }
    add_animations(rig_, scene_, names_, references_);
    const std::vector<Rig::Placement> placements = rig_.placements;
    Model model = model_from_rig(std::move(rig_));
    // Posing and skinning add rounding, so a part that rests as it was bound keeps the file's data.
    for (std::size_t k = 0; k < placements.size(); ++k) {
      if (!is_as_bound(placements[k])) continue;
      model.parts[k].model_from_mesh = model_from_nodes_[placements[k].node];
      if (placements[k].skin != nullptr) model.parts[k].mesh = placements[k].shape->base;
    }
    if (model.clips.empty()) split_two_sided_faces(model.parts);
    // Assimp turns most formats to y up, and FBX only from its version 5.4.
    const bool is_turned = scene_.nodes[0].parent_from_node[2][2] == 0;
    model.up = scene_.up_axis == 2 && !is_turned ? Axis::z : Axis::y;
    return model;
  }

 private:
  /// The formats agree neither on a light's strength nor on a camera's axes and angle.
  void note_unused_fixtures() {
    std::string list = scene_.lights > 0 ? counted(scene_.lights, "light") : "";
    if (scene_.cameras > 0) {
      list += (list.empty() ? "" : " and ") + counted(scene_.cameras, "camera");
    }
    if (!list.empty()) references_.note(fmt::format("drawn without its own {}", list));
  }

  void add_node(const ImportedNode& source) {
    const std::size_t index = rig_.nodes.size();
    Rig::Node& node = rig_.nodes.emplace_back();
    glm::dmat4 matrix(source.parent_from_node);
    node.matrix = matrix;
    if (source.parent < index) {
      node.parent = source.parent;
      matrix = model_from_nodes_[source.parent] * matrix;
    }
    if (!is_finite(matrix) && !source.meshes.empty()) {
      fail("the transform of {} is not finite", in_quotes(source.name));
    }
    model_from_nodes_.push_back(matrix);
    rig_.parents_first.push_back(index);
    names_.emplace(source.name, index);
  }

  const MappedMaterial& material(std::uint32_t index) {
    const auto [entry, is_new] = materials_.try_emplace(index);
    if (is_new && index < scene_.materials.size()) {
      entry->second = map_material(scene_, scene_.materials[index], extension_, references_);
      // Within an archive, where plain_collada does not reach, Assimp only guesses them.
      if (extension_ == ".zae") std::ranges::fill(entry->second.uv_sets, 0);
    }
    return entry->second;
  }

  void place(std::size_t node, std::uint32_t index) {
    if (index >= scene_.meshes.size()) fail("mesh {} is out of range", index);
    const ImportedMesh& mesh = scene_.meshes[index];
    if (mesh.positions.empty() || mesh.indices.empty()) return;
    check_room_for_parts(rig_.placements.size(), 1);
    const MappedMaterial& mapped = material(mesh.material);
    if (extension_ == ".zae" && mesh.uvs.size() > 1 && !mapped.uv_sets.empty()) {
      references_.warn("a mesh has several UV sets, and in a .zae file textures read the first");
    }
    std::shared_ptr<Deformable>& shape = shapes_[index];
    if (shape == nullptr) {
      shape = std::make_shared<Deformable>(
          Deformable{.base = mesh_of(mesh, mapped.uv_sets), .targets = targets_of(mesh)});
      if (!mesh.bones.empty()) shape->influences = influences_of(mesh, references_);
    }
    const bool is_copied = !mesh.bones.empty() || !mesh.shapes.empty();
    references_.count_unpacked(mesh.positions.size() * (is_copied ? 64 : 1));
    Rig::Placement placement{.node = node, .shape = shape, .material = mapped.material};
    if (!mesh.bones.empty()) {
      placement.skin = std::make_shared<Rig::Skin>(skin_of(mesh, node, names_));
    }
    rig_.placements.push_back(std::move(placement));
    // Assimp gives a weight of 1 for a shape that has 0, or none that it knows of.
    std::vector<double>& weights = rig_.nodes[node].rest.morph_weights;
    for (std::size_t k = weights.size(); k < mesh.shapes.size(); ++k) {
      weights.push_back(std::abs(mesh.shapes[k].weight) < 1 ? mesh.shapes[k].weight : 0);
    }
  }

  /// Whether every joint is where it was when the skin, if any, was bound.
  bool is_as_bound(const Rig::Placement& placement) const {
    if (placement.skin == nullptr) return true;
    const Mesh& mesh = *placement.shape->base;
    const glm::dmat4& model_from_mesh = model_from_nodes_[placement.node];
    const glm::dvec3 low = mesh.data().origin + glm::dvec3(mesh.bounds().min);
    const glm::dvec3 extent = mesh.bounds().max - mesh.bounds().min;
    const double tolerance = 1e-4 * glm::length(glm::dmat3(model_from_mesh) * extent);
    for (std::size_t k = 0; k < placement.skin->joints.size(); ++k) {
      const glm::dmat4 change =
          model_from_nodes_[placement.skin->joints[k]] * placement.skin->joint_from_bind[k] -
          model_from_mesh;
      for (int corner = 0; corner < 8; ++corner) {
        const glm::dvec3 point =
            low + extent * glm::dvec3(corner & 1, corner >> 1 & 1, corner >> 2);
        if (!(glm::length(change * glm::dvec4(point, 1)) <= tolerance)) return false;
      }
    }
    return true;
  }

  ImportedScene scene_;
  std::string extension_;
  References& references_;
  Rig rig_;
  NodesByName names_;
  std::vector<glm::dmat4> model_from_nodes_;
  std::map<std::uint32_t, MappedMaterial> materials_;
  std::map<std::uint32_t, std::shared_ptr<Deformable>> shapes_;
};

}  // namespace

Model read_with_assimp(std::span<const std::uint8_t> bytes, const std::string& file_name,
                       References& references) {
  const std::string extension = extension_of(file_name);
  check_is_whole(bytes, extension);
  warn_of_what_assimp_skips(bytes, extension, references);

  return SceneReader(import_with_assimp(bytes, file_name, references), extension, references)
      .read();
}

}  // namespace pinhole
