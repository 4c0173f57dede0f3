#include "io/models/assimp/motion.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <utility>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace pinhole {
namespace {

using Property = Channel::Property;

/// A shear is lost, as it is in keyframes.
void set_pose(NodePose& pose, const glm::dmat4& matrix) {
  glm::dmat3 axes(matrix);
  const double sign = glm::determinant(axes) < 0 ? -1 : 1;
  for (int axis = 0; axis < 3; ++axis) {
    pose.scale[axis] = sign * glm::length(axes[axis]);
    axes[axis] = pose.scale[axis] == 0 ? glm::dmat3(1)[axis] : axes[axis] / pose.scale[axis];
  }
  pose.rotation = glm::normalize(glm::quat_cast(axes));
  pose.translation = matrix[3];
}

/// With its keys in order.
Channel channel_of(const ImportedTrack& track) {
  const std::size_t width = components_of(track.property);
  const auto is_finite = [](float value) { return std::isfinite(value); };
  if (track.seconds.empty() || track.values.size() != width * track.seconds.size() ||
      !std::ranges::all_of(track.seconds, is_finite) ||
      !std::ranges::all_of(track.values, is_finite)) {
    fail("the keyframes of {} are not finite", in_quotes(track.node));
  }
  std::vector<std::size_t> order(track.seconds.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t key) { return track.seconds[key]; });
  Channel channel{.property = track.property};
  for (const std::size_t key : order) {
    channel.times.push_back(track.seconds[key]);
    for (std::size_t k = 0; k < width; ++k) channel.values.push_back(track.values[key * width + k]);
  }
  return channel;
}

/// Each shape has keys at times of its own, and a Channel holds all weights at each of its times.
Channel joined_weights(const std::map<std::uint32_t, Channel>& shapes, std::vector<double> weights,
                       References& references) {
  std::set<float> times;
  for (const auto& [shape, keys] : shapes) times.insert(keys.times.begin(), keys.times.end());
  references.count_unpacked(times.size() * weights.size() * sizeof(float));
  Channel channel{.property = Property::morph_weights};
  for (const float time : times) {
    for (const auto& [shape, keys] : shapes) weights[shape] = keys.value_at(time)[0];
    channel.times.push_back(time);
    for (const double weight : weights) channel.values.push_back(static_cast<float>(weight));
  }
  return channel;
}

/// For each node, whether a mesh moves with it.
std::vector<bool> carrying_nodes(const Rig& rig) {
  std::vector<bool> carries(rig.nodes.size());
  for (const Rig::Placement& placement : rig.placements) {
    carries[placement.node] = true;
    if (placement.skin == nullptr) continue;
    for (const std::size_t joint : placement.skin->joints) carries[joint] = true;
  }
  for (std::size_t node = rig.nodes.size(); node-- > 0;) {
    const std::optional<std::size_t> parent = rig.nodes[node].parent;
    if (parent && carries[node]) carries[*parent] = true;
  }
  return carries;
}

class AnimationReader {
 public:
  AnimationReader(const Rig& rig, const ImportedScene& scene, const NodesByName& nodes,
                  References& references)
      : rig_(rig), scene_(scene), nodes_(nodes), references_(references) {}

  std::vector<Channel> read(const ImportedAnimation& source) {
    std::map<std::size_t, std::map<std::uint32_t, Channel>> weights;
    for (const ImportedTrack& track : source.tracks) {
      const Channel keys = channel_of(track);
      for (auto [at, end] = nodes_.equal_range(track.node); at != end; ++at) {
        const std::size_t node = at->second;
        references_.count_unpacked(sizeof keys + 2 * sizeof(float) * keys.values.size());
        if (track.property != Property::morph_weights) {
          add(node, keys);
          reset_pivots_of(node);
        } else if (track.shape < rig_.nodes[node].rest.morph_weights.size()) {
          weights[node][track.shape] = keys;
        }
      }
    }
    for (const auto& [node, shapes] : weights) {
      add(node, joined_weights(shapes, rig_.nodes[node].rest.morph_weights, references_));
    }
    return std::move(channels_);
  }

 private:
  void add(std::size_t node, Channel channel) {
    channel.node = node;
    if (driven_.emplace(node, channel.property).second) channels_.push_back(std::move(channel));
  }

  /// Assimp splits an FBX node that has a pre-rotation into a chain of nodes. Keys under the plain
  /// name hold the whole chain's transform, so the rest of the chain must not act a second time.
  void reset_pivots_of(std::size_t node) {
    const std::string start = scene_.nodes[node].name + "_$AssimpFbx$_";
    for (std::optional<std::size_t> link = rig_.nodes[node].parent;
         link && scene_.nodes[*link].name.starts_with(start); link = rig_.nodes[*link].parent) {
      add(*link, {.property = Property::translation, .times = {0}, .values = {0, 0, 0}});
      add(*link, {.property = Property::rotation, .times = {0}, .values = {0, 0, 0, 1}});
      add(*link, {.property = Property::scale, .times = {0}, .values = {1, 1, 1}});
    }
  }

  const Rig& rig_;
  const ImportedScene& scene_;
  const NodesByName& nodes_;
  References& references_;
  std::set<std::pair<std::size_t, Property>> driven_;
  std::vector<Channel> channels_;
};

}  // namespace

std::vector<Influences> influences_of(const ImportedMesh& mesh, References& references) {
  const std::size_t vertices = mesh.positions.size();
  std::vector<Influences> sets;
  std::vector<int> counts(vertices);
  const auto add = [&](std::size_t vertex, std::size_t joint, float weight) {
    const int place = counts[vertex]++;
    if (place / 4 == std::ssize(sets)) {
      references.count_unpacked(2 * vertices * sizeof(glm::vec4));
      const Buffer<glm::vec4> zeros(vertices, glm::vec4(0));
      sets.push_back({zeros, zeros});
    }
    sets[place / 4].joints[vertex][place % 4] = static_cast<float>(joint);
    sets[place / 4].weights[vertex][place % 4] = weight;
  };
  for (std::size_t joint = 0; joint < mesh.bones.size(); ++joint) {
    for (const auto [vertex, weight] : mesh.bones[joint].weights) {
      if (vertex >= vertices) fail("a bone moves vertex {}, which is out of range", vertex);
      if (weight > 0) add(vertex, joint, weight);
    }
  }
  for (std::size_t vertex = 0; vertex < vertices; ++vertex) {
    if (counts[vertex] == 0) add(vertex, mesh.bones.size(), 1);
  }
  return sets;
}

Rig::Skin skin_of(const ImportedMesh& mesh, std::size_t node, const NodesByName& nodes) {
  Rig::Skin skin;
  for (const ImportedBone& bone : mesh.bones) {
    const auto [first, end] = nodes.equal_range(bone.node);
    skin.joints.push_back(first == end ? node : first->second);
    skin.joint_from_bind.emplace_back(first == end ? glm::mat4(1) : bone.bone_from_mesh);
  }
  skin.joints.push_back(node);
  skin.joint_from_bind.emplace_back(1);
  return skin;
}

std::vector<MorphTarget> targets_of(const ImportedMesh& mesh) {
  const auto offsets = [](Buffer<glm::vec3> shape, const Buffer<glm::vec3>& base) {
    if (shape.size() != base.size()) shape.clear();
    for (std::size_t k = 0; k < shape.size(); ++k) {
      shape[k] -= base[k];
      if (!std::isfinite(shape[k].x + shape[k].y + shape[k].z)) shape[k] = glm::vec3(0);
    }
    return shape;
  };
  std::vector<MorphTarget> targets;
  targets.reserve(mesh.shapes.size());
  for (const ImportedShape& shape : mesh.shapes) {
    targets.push_back(
        {offsets(shape.positions, mesh.positions), offsets(shape.normals, mesh.normals)});
  }
  return targets;
}

void add_animations(Rig& rig, const ImportedScene& scene, const NodesByName& nodes,
                    References& references) {
  const std::vector<bool> carries = carrying_nodes(rig);
  for (const ImportedAnimation& source : scene.animations) {
    std::vector<Channel> channels = AnimationReader(rig, scene, nodes, references).read(source);
    // A model that is still may have a take that only holds a pose, or moves a camera.
    const auto moves = [&](const Channel& channel) {
      return carries[channel.node] && channel.times.back() > 0;
    };
    if (std::ranges::none_of(channels, moves)) continue;
    for (const Channel& channel : channels) {
      Rig::Node& node = rig.nodes[channel.node];
      if (channel.property == Property::morph_weights || !node.matrix) continue;
      set_pose(node.rest, *node.matrix);
      node.matrix.reset();
    }
    rig.animations.push_back({source.name, std::move(channels)});
  }
}

}  // namespace pinhole
