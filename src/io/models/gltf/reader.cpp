#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <numeric>

#include "base/parallel.hpp"
#include "io/models/gltf/accessors.hpp"
#include "io/models/gltf/animations.hpp"
#include "io/models/gltf/fixtures.hpp"
#include "io/models/gltf/primitive.hpp"
#include "io/models/point_cloud.hpp"
#include "io/models/readers.hpp"

namespace pinhole {
namespace {

using Property = Channel::Property;
using Instances = std::shared_ptr<const std::vector<glm::dmat4>>;

/// About what a renderer keeps for each mesh that it is to draw.
constexpr std::size_t kBytesPerPart = 512;

class GltfReader {
 public:
  explicit GltfReader(const GltfDocument& document)
      : document_(document), references_(document.references), materials_(document) {}

  Model read() {
    rig_.nodes.resize(document_.nodes.size());
    children_.resize(document_.nodes.size());
    for (std::size_t k = 0; k < document_.nodes.size(); ++k) read_node(k);
    order_nodes();
    const std::vector<std::size_t> shown = shown_nodes();
    const std::vector<MeshUse> uses = mesh_uses(shown);
    read_meshes(uses);
    for (const MeshUse& use : uses) place_mesh(use);
    if (rig_.placements.empty()) fail("the file's scene has no geometry");
    read_fixtures(document_, shown, rig_);
    for (std::size_t k = 0; k < document_.animations.size(); ++k) {
      rig_.animations.push_back(read_animation(document_, k));
    }
    references_.load_textures(JpegDecoder::turbo);
    Model model = model_from_rig(std::move(rig_));
    for (std::size_t k = 0; k < document_.variants.size(); ++k) {
      model.variants.push_back(document_.variants[k].name());
    }
    return model;
  }

 private:
  struct MeshUse {
    std::size_t node;
    GltfObject source;  ///< The node's.
    std::size_t mesh;
  };

  void read_node(std::size_t index) {
    const GltfObject& source = document_.nodes[index];
    Rig::Node& node = rig_.nodes[index];
    const auto set = [&](Property property, std::string_view key) {
      if (!source.find(key)) return;
      node.rest.set(property, source.numbers(key, std::vector<double>(components_of(property))));
    };
    set(Property::translation, "translation");
    set(Property::rotation, "rotation");
    set(Property::scale, "scale");
    if (source.find("matrix")) {
      node.matrix = glm::make_mat4(source.numbers("matrix", std::vector<double>(16)).data());
    }
    for (const Json reference : source.list("children")) {
      const std::size_t child = document_.nodes.index(reference);
      if (rig_.nodes[child].parent) reference.fail("node {} has two parents", child);
      rig_.nodes[child].parent = index;
      children_[index].push_back(child);
    }
  }

  /// Depth first, which is the order of the file.
  void order_nodes() {
    std::vector<std::size_t> waiting;
    for (std::size_t k = rig_.nodes.size(); k-- > 0;) {
      if (!rig_.nodes[k].parent) waiting.push_back(k);
    }
    while (!waiting.empty()) {
      const std::vector<std::size_t>& children = children_[waiting.back()];
      rig_.parents_first.push_back(waiting.back());
      waiting.pop_back();
      waiting.insert(waiting.end(), children.rbegin(), children.rend());
    }
    if (rig_.parents_first.size() != rig_.nodes.size()) fail("a node is its own ancestor");
  }

  /// Those of the default scene, or else the first; of the whole file if it has no scene.
  std::vector<std::size_t> shown_nodes() const {
    const GltfList& scenes = document_.scenes;
    std::vector<bool> is_root(rig_.nodes.size());
    if (scenes.size() > 1) {
      references_.note(
          fmt::format("of its {} scenes, only the default one is drawn", scenes.size()));
    }
    if (scenes.size() > 0) {
      for (const Json root :
           scenes[scenes.index(document_.root, "scene").value_or(0)].list("nodes")) {
        is_root[document_.nodes.index(root)] = true;
      }
    }
    std::vector<bool> is_shown(rig_.nodes.size());
    std::vector<std::size_t> shown;
    for (const std::size_t k : rig_.parents_first) {
      const std::optional<std::size_t> parent = rig_.nodes[k].parent;
      is_shown[k] = (is_root[k] || (parent ? is_shown[*parent] : scenes.size() == 0)) &&
                    document_.nodes[k].extension("KHR_node_visibility").flag("visible", true);
      if (is_shown[k]) shown.push_back(k);
    }
    return shown;
  }

  std::vector<MeshUse> mesh_uses(const std::vector<std::size_t>& shown) {
    std::vector<MeshUse> uses;
    for (const std::size_t k : shown) {
      const GltfObject& node = document_.nodes[k];
      if (const auto mesh = document_.meshes.index(node, "mesh")) uses.push_back({k, node, *mesh});
    }
    if (!rig_.nodes.empty()) return uses;
    // A file may be a library of meshes, with nothing to place them.
    for (std::size_t k = 0; k < document_.meshes.size(); ++k) {
      rig_.nodes.emplace_back();
      rig_.parents_first.push_back(k);
      uses.push_back({k, {}, k});
    }
    return uses;
  }

  void read_meshes(const std::vector<MeshUse>& uses) {
    std::vector<GltfPrimitive> primitives;
    std::vector<std::size_t> owners;
    for (const MeshUse& use : uses) {
      if (!meshes_.try_emplace(use.mesh).second) continue;
      for (const Json source : document_.meshes[use.mesh].list("primitives")) {
        primitives.emplace_back(document_, GltfObject(source), materials_);
        owners.push_back(use.mesh);
      }
    }
    std::vector<std::shared_ptr<const Deformable>> shapes(primitives.size());
    std::vector<std::size_t> lost(primitives.size());
    parallel_tasks(shapes.size(), [&](std::size_t k) { shapes[k] = primitives[k].read(lost[k]); });
    warn_of_lost_points(std::reduce(lost.begin(), lost.end()), references_);
    for (std::size_t k = 0; k < shapes.size(); ++k) {
      if (shapes[k] == nullptr) continue;
      const PrimitiveLook& look = primitives[k].look();
      meshes_[owners[k]].push_back({.shape = shapes[k],
                                    .material = look.material,
                                    .variant_materials = look.variant_materials});
    }
  }

  std::shared_ptr<const Rig::Skin> skin_at(std::size_t index) {
    std::shared_ptr<Rig::Skin>& skin = skins_[index];
    if (skin != nullptr) return skin;
    const GltfObject& source = document_.skins[index];
    skin = std::make_shared<Rig::Skin>();
    for (const Json joint : source.list("joints")) {
      skin->joints.push_back(document_.nodes.index(joint));
    }
    if (skin->joints.empty()) source.fail("has no joints");
    skin->joint_from_bind.resize(skin->joints.size(), glm::dmat4(1));
    const auto accessor_index = document_.accessors.index(source, "inverseBindMatrices");
    if (!accessor_index) return skin;
    const Accessor accessor(document_, *accessor_index);
    const Buffer<glm::mat4> matrices = accessor.read<glm::mat4>(accessor.all_rows());
    if (matrices.size() < skin->joints.size()) source.fail("has fewer matrices than joints");
    std::copy_n(matrices.begin(), skin->joints.size(), skin->joint_from_bind.begin());
    return skin;
  }

  Instances instances_of(const GltfObject& node) const {
    const GltfObject attributes = node.extension("EXT_mesh_gpu_instancing").object("attributes");
    if (attributes.find("_COLOR_0")) references_.warn("the colours of instances are not drawn");
    std::optional<std::vector<NodePose>> poses;
    for (const auto& [key, property] : {std::pair{"TRANSLATION", Property::translation},
                                        {"ROTATION", Property::rotation},
                                        {"SCALE", Property::scale}}) {
      const std::optional<std::size_t> index = document_.accessors.index(attributes, key);
      if (!index) continue;
      const Accessor accessor(document_, *index);
      const std::size_t count = accessor.all_rows().total;
      if (!poses) {
        check_room_for_parts(parts_, count);
        references_.count_unpacked(count * kBytesPerPart);
        poses.emplace(count);
      }
      if (poses->size() != count) attributes.fail("these differ in length");
      const std::size_t width = components_of(property);
      const Buffer<float> numbers = accessor.read_numbers(components_of(property));
      for (std::size_t k = 0; k < count; ++k) {
        (*poses)[k].set(property, {numbers.begin() + k * width, numbers.begin() + (k + 1) * width});
      }
    }
    if (!poses) return nullptr;
    const auto matrices = std::make_shared<std::vector<glm::dmat4>>();
    for (const NodePose& pose : *poses) matrices->push_back(pose.parent_from_node());
    return matrices;
  }

  /// A file can place a large mesh again in a few bytes, so each placement counts as unpacked.
  void count_placement(const Rig::Placement& placement, std::size_t copies) {
    check_room_for_parts(parts_, copies);
    parts_ += copies;
    const MeshData& mesh = placement.shape->base->data();
    const std::size_t variants = placement.variant_materials.size() * sizeof(placement.material);
    references_.count_unpacked(copies * (kBytesPerPart + variants));
    if (placement.skin == nullptr && placement.shape->targets.empty()) return;
    const std::size_t joints = placement.skin != nullptr ? placement.skin->joints.size() : 0;
    references_.count_unpacked((mesh.positions.size() + mesh.triangles.size() + joints) *
                               sizeof(glm::vec3));
  }

  void place_mesh(const MeshUse& use) {
    std::vector<double>& weights = rig_.nodes[use.node].rest.morph_weights;
    weights = use.source.numbers("weights");
    if (weights.empty()) weights = document_.meshes[use.mesh].numbers("weights");
    references_.count_unpacked(weights.size() * sizeof(double));
    const Instances instances = instances_of(use.source);
    if (instances != nullptr && instances->empty()) return;
    for (Rig::Placement placement : meshes_[use.mesh]) {
      placement.node = use.node;
      placement.node_from_instances = instances;
      if (!placement.shape->influences.empty()) {
        const std::optional<std::size_t> skin = document_.skins.index(use.source, "skin");
        if (skin) placement.skin = skin_at(*skin);
      }
      count_placement(placement, instances != nullptr ? instances->size() : 1);
      rig_.placements.push_back(std::move(placement));
    }
  }

  const GltfDocument& document_;
  References& references_;
  GltfMaterials materials_;
  std::vector<std::vector<std::size_t>> children_;
  std::map<std::size_t, std::vector<Rig::Placement>> meshes_;
  std::map<std::size_t, std::shared_ptr<Rig::Skin>> skins_;
  std::size_t parts_ = 0;
  Rig rig_;
};

}  // namespace

Model read_gltf(std::span<const std::uint8_t> bytes, References& references) {
  const GltfDocument document(bytes, references);
  return GltfReader(document).read();
}

}  // namespace pinhole
