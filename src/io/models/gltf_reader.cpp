#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

#include "base/fail.hpp"
#include "io/models/gltf_primitive.hpp"
#include "io/models/readers.hpp"
#include "io/models/rig.hpp"

namespace pinhole {
namespace {

using Property = Channel::Property;

/// Runs `read`, and puts the place in front of its error.
template <class Read>
auto within(std::string_view list, std::size_t index, const Read& read) {
  return naming(fmt::format("{}[{}]", list, index), read);
}

int components_of(Property property) {
  return property == Property::morph_weights ? 1 : property == Property::rotation ? 4 : 3;
}

class GltfReader {
 public:
  GltfReader(const tinygltf::Model& document, References& references)
      : document_(document), accessors_(document), materials_(document, references) {}

  Rig read() {
    rig_.nodes.resize(document_.nodes.size());
    for (std::size_t k = 0; k < document_.nodes.size(); ++k) {
      within("nodes", k, [&] { read_node(k); });
    }
    order_nodes();
    const std::vector<bool> is_shown = shown_nodes();
    for (const std::size_t k : rig_.parents_first) {
      if (is_shown[k] && document_.nodes[k].mesh != -1) within("nodes", k, [&] { place_mesh(k); });
    }
    if (rig_.placements.empty()) fail("the file's scene has no geometry");
    for (std::size_t k = 0; k < document_.animations.size(); ++k) {
      within("animations", k, [&] { read_animation(k); });
    }
    return std::move(rig_);
  }

 private:
  std::size_t node_index(int index) const {
    item_at(document_.nodes, index, "node");
    return index;
  }

  void read_node(std::size_t index) {
    const tinygltf::Node& source = document_.nodes[index];
    Rig::Node& node = rig_.nodes[index];
    const auto is_given = [](const std::vector<double>& value, int count, std::string_view key) {
      if (!value.empty() && std::ssize(value) != count) fail("{} needs {} numbers", key, count);
      return !value.empty();
    };
    const auto set = [&](Property property, const std::vector<double>& value,
                         std::string_view key) {
      if (is_given(value, components_of(property), key)) node.rest.set(property, value);
    };
    set(Property::translation, source.translation, "translation");
    set(Property::rotation, source.rotation, "rotation");
    set(Property::scale, source.scale, "scale");
    if (is_given(source.matrix, 16, "matrix")) node.matrix = glm::make_mat4(source.matrix.data());
    if (source.mesh != -1) {
      const tinygltf::Mesh& mesh = item_at(document_.meshes, source.mesh, "mesh");
      node.rest.morph_weights = source.weights.empty() ? mesh.weights : source.weights;
      accessors_.spend(node.rest.morph_weights.size());
    }
    for (const int child : source.children) {
      std::optional<std::size_t>& parent = rig_.nodes[node_index(child)].parent;
      if (parent) fail("node {} has two parents", child);
      parent = index;
    }
  }

  /// Depth first, which is the order of the file.
  void order_nodes() {
    std::vector<std::size_t> waiting;
    for (std::size_t k = rig_.nodes.size(); k-- > 0;) {
      if (!rig_.nodes[k].parent) waiting.push_back(k);
    }
    while (!waiting.empty()) {
      const std::vector<int>& children = document_.nodes[waiting.back()].children;
      rig_.parents_first.push_back(waiting.back());
      waiting.pop_back();
      waiting.insert(waiting.end(), children.rbegin(), children.rend());
    }
    if (rig_.parents_first.size() != rig_.nodes.size()) fail("a node is its own ancestor");
  }

  /// Those of the default scene, or else the first; all of them if there is no scene.
  std::vector<bool> shown_nodes() const {
    std::vector<bool> is_shown(rig_.nodes.size(), document_.scenes.empty());
    if (document_.scenes.empty()) return is_shown;
    const int scene = std::max(document_.defaultScene, 0);
    for (const int root : item_at(document_.scenes, scene, "scene").nodes) {
      is_shown[node_index(root)] = true;
    }
    for (const std::size_t k : rig_.parents_first) {
      const std::optional<std::size_t> parent = rig_.nodes[k].parent;
      if (parent && is_shown[*parent]) is_shown[k] = true;
    }
    return is_shown;
  }

  const std::vector<Rig::Placement>& primitives_of(int mesh) {
    const auto [entry, is_new] = meshes_.try_emplace(mesh);
    if (!is_new) return entry->second;
    const std::vector<tinygltf::Primitive>& primitives = document_.meshes[mesh].primitives;
    for (std::size_t k = 0; k < primitives.size(); ++k) {
      within(fmt::format("meshes[{}].primitives", mesh), k, [&, list = &entry->second] {
        const GltfMaterial& material = materials_[primitives[k].material];
        const auto shape = read_primitive(primitives[k], material, accessors_);
        if (shape != nullptr) list->push_back({0, shape, material.material});
      });
    }
    return entry->second;
  }

  std::shared_ptr<const Rig::Skin> skin_at(int index) {
    std::shared_ptr<Rig::Skin>& skin = skins_[index];
    if (skin != nullptr) return skin;
    const tinygltf::Skin& source = item_at(document_.skins, index, "skin");
    if (source.joints.empty()) fail("skin {} has no joints", index);
    skin = std::make_shared<Rig::Skin>();
    for (const int joint : source.joints) skin->joints.push_back(node_index(joint));
    skin->joint_from_bind.resize(source.joints.size(), glm::dmat4(1));
    if (source.inverseBindMatrices == -1) return skin;
    const Buffer<glm::mat4> matrices = accessors_.read<glm::mat4>(source.inverseBindMatrices);
    if (matrices.size() < source.joints.size()) {
      fail("skin {} has fewer matrices than joints", index);
    }
    std::copy_n(matrices.begin(), source.joints.size(), skin->joint_from_bind.begin());
    return skin;
  }

  std::shared_ptr<const std::vector<glm::dmat4>> instances_of(const tinygltf::Node& node) {
    const tinygltf::Value* const attributes =
        find_member(find_extension(node.extensions, "EXT_mesh_gpu_instancing"), "attributes");
    std::optional<std::vector<NodePose>> poses;
    for (const auto& [key, property] : {std::pair{"TRANSLATION", Property::translation},
                                        {"ROTATION", Property::rotation},
                                        {"SCALE", Property::scale}}) {
      const int accessor = index_or(attributes, key, -1);
      if (accessor == -1) continue;
      const std::size_t width = components_of(property);
      const Buffer<float> numbers = accessors_.read_numbers(accessor, components_of(property));
      check_room_for(numbers.size() / width);
      if (!poses) poses.emplace(numbers.size() / width);
      if (poses->size() * width != numbers.size()) {
        fail("the instances' attributes differ in length");
      }
      for (std::size_t k = 0; k < poses->size(); ++k) {
        (*poses)[k].set(property, {numbers.begin() + k * width, numbers.begin() + (k + 1) * width});
      }
    }
    if (!poses) return nullptr;
    const auto matrices = std::make_shared<std::vector<glm::dmat4>>();
    for (const NodePose& pose : *poses) matrices->push_back(pose.parent_from_node());
    return matrices;
  }

  void check_room_for(std::size_t more) const {
    if (more > kMaxModelParts - parts_) fail("a model places at most {} meshes", kMaxModelParts);
  }

  void place_mesh(std::size_t index) {
    const tinygltf::Node& node = document_.nodes[index];
    const auto instances = instances_of(node);
    if (instances != nullptr && instances->empty()) return;
    for (Rig::Placement placement : primitives_of(node.mesh)) {
      const std::size_t copies = instances != nullptr ? instances->size() : 1;
      check_room_for(copies);
      parts_ += copies;
      placement.node = index;
      placement.node_from_instances = instances;
      if (node.skin != -1 && !placement.shape->influences.empty()) {
        placement.skin = skin_at(node.skin);
      }
      if (placement.skin != nullptr || !placement.shape->targets.empty()) {
        const MeshData& copied = placement.shape->base->data();
        accessors_.spend(3 * (copied.positions.size() + copied.triangles.size()));
      }
      rig_.placements.push_back(std::move(placement));
    }
  }

  Channel read_channel(const tinygltf::AnimationSampler& sampler, int node, Property property) {
    using Interpolation = Channel::Interpolation;
    Channel channel{node_index(node), property};
    if (sampler.interpolation == "STEP") channel.interpolation = Interpolation::step;
    if (sampler.interpolation == "CUBICSPLINE") channel.interpolation = Interpolation::cubic_spline;
    channel.times = accessors_.read_numbers(sampler.input, 1);
    channel.values = accessors_.read_numbers(sampler.output, components_of(property));
    if (channel.times.empty() || !std::ranges::is_sorted(channel.times)) {
      fail("accessor {}: expected keyframe times in order", sampler.input);
    }
    const std::size_t entries =
        channel.times.size() * (channel.interpolation == Interpolation::cubic_spline ? 3 : 1);
    if (property == Property::morph_weights
            ? channel.values.size() % entries != 0
            : channel.values.size() != entries * components_of(property)) {
      fail("accessor {}: the values do not match the {} keyframes", sampler.output,
           channel.times.size());
    }
    return channel;
  }

  void read_animation(std::size_t index) {
    const std::map<std::string, Property> properties{{"translation", Property::translation},
                                                     {"rotation", Property::rotation},
                                                     {"scale", Property::scale},
                                                     {"weights", Property::morph_weights}};
    const tinygltf::Animation& source = document_.animations[index];
    Rig::Animation animation{source.name};
    for (const tinygltf::AnimationChannel& channel : source.channels) {
      const auto property = properties.find(channel.target_path);
      if (channel.target_node == -1 || property == properties.end()) continue;
      animation.channels.push_back(
          read_channel(item_at(source.samplers, channel.sampler, "sampler"), channel.target_node,
                       property->second));
    }
    rig_.animations.push_back(std::move(animation));
  }

  const tinygltf::Model& document_;
  GltfAccessors accessors_;
  GltfMaterials materials_;
  std::map<int, std::vector<Rig::Placement>> meshes_;
  std::map<int, std::shared_ptr<Rig::Skin>> skins_;
  std::size_t parts_ = 0;
  Rig rig_;
};

}  // namespace

Model read_gltf(std::span<const std::uint8_t> bytes, References& references) {
  tinygltf::Model document = parse_gltf(bytes, references);
  // A file may be a library of meshes, with nothing to place them.
  if (document.nodes.empty()) {
    document.scenes.clear();
    for (int mesh = 0; mesh < std::ssize(document.meshes); ++mesh) {
      document.nodes.emplace_back().mesh = mesh;
    }
  }
  GltfReader reader(document, references);
  Rig rig = reader.read();
  references.load_textures();
  return model_from_rig(std::move(rig));
}

}  // namespace pinhole
