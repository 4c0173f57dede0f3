#include "io/models/rig.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

#include "base/fail.hpp"
#include "base/matrices.hpp"
#include "base/parallel.hpp"
#include "io/models/conventions.hpp"

namespace pinhole {
namespace {

/// Every node at one moment.
struct Pose {
  std::vector<NodePose> nodes;
  std::vector<glm::dmat4> model_from_nodes;
};

/// Sets `model_from_nodes`. The `bent` nodes turn a little, about an axis that no rig uses.
void place_nodes(const Rig& rig, Pose& pose, const std::set<std::size_t>& bent = {}) {
  pose.model_from_nodes.resize(rig.nodes.size());
  for (const std::size_t index : rig.parents_first) {
    const Rig::Node& node = rig.nodes[index];
    glm::dmat4& matrix = pose.model_from_nodes[index];
    matrix = node.matrix ? *node.matrix : pose.nodes[index].parent_from_node();
    if (bent.contains(index)) {
      matrix *= glm::mat4_cast(glm::normalize(glm::dquat(1, 0.03, 0.05, 0.07)));
    }
    if (node.parent) matrix = pose.model_from_nodes[*node.parent] * matrix;
  }
}

Pose pose_at(const Rig& rig, std::span<const Channel> channels, double seconds) {
  Pose pose;
  pose.nodes.reserve(rig.nodes.size());
  for (const Rig::Node& node : rig.nodes) pose.nodes.push_back(node.rest);
  for (const Channel& channel : channels) {
    pose.nodes[channel.node].set(channel.property, channel.value_at(seconds));
  }
  place_nodes(rig, pose);
  return pose;
}

Deformation deformation_of(const Rig::Placement& placement, const Pose& pose) {
  Deformation deformation;
  if (!placement.shape->targets.empty()) {
    deformation.morph_weights = pose.nodes[placement.node].morph_weights;
  }
  if (placement.skin == nullptr) return deformation;
  for (std::size_t k = 0; k < placement.skin->joints.size(); ++k) {
    deformation.model_from_bind.push_back(pose.model_from_nodes[placement.skin->joints[k]] *
                                          placement.skin->joint_from_bind[k]);
  }
  return deformation;
}

ModelFixtures fixtures_of(const Rig& rig, const Pose& pose) {
  const auto model_from = [&](std::size_t node) {
    if (!is_finite(pose.model_from_nodes[node])) {
      fail("the transform of node {} is not finite", node);
    }
    return pose.model_from_nodes[node];
  };
  ModelFixtures fixtures;
  for (const auto& [node, light] : rig.lights) {
    fixtures.lights.emplace_back(light).model_from_light = model_from(node);
  }
  for (const auto& [node, camera] : rig.cameras) {
    fixtures.cameras.emplace_back(camera).model_from_camera = model_from(node);
  }
  return fixtures;
}

/// Exporters often split one scene's motion into an animation for each object. Where no two
/// animations drive the same thing, one more plays them together.
void add_joint_animation(std::vector<Rig::Animation>& animations) {
  Rig::Animation all{"all"};
  std::set<std::pair<std::size_t, Channel::Property>> driven;
  for (const Rig::Animation& animation : animations) {
    if (animation.name == all.name) return;
    for (const Channel& channel : animation.channels) {
      if (!driven.emplace(channel.node, channel.property).second) return;
      all.channels.push_back(channel);
    }
  }
  animations.push_back(std::move(all));
}

class Poser {
 public:
  explicit Poser(Rig rig) : rig_(std::move(rig)), rest_(pose_at(rig_, {}, 0)) {
    for (std::size_t k = 0; k < rig_.placements.size(); ++k) {
      const Rig::Placement& placement = rig_.placements[k];
      rest_meshes_.push_back(placement.shape->base);
      if (placement.skin != nullptr || !placement.shape->targets.empty()) deformable_.push_back(k);
    }
    parallel_tasks(deformable_.size(), [&](std::size_t k) {
      const Rig::Placement& placement = rig_.placements[deformable_[k]];
      rest_meshes_[deformable_[k]] = placement.shape->deformed(deformation_of(placement, rest_));
    });
  }

  const Rig& rig() const { return rig_; }
  std::vector<ModelPart> rest_parts() const { return place(rest_meshes_, rest_); }
  ModelFixtures rest_fixtures() const { return fixtures_of(rig_, rest_); }

  ModelFixtures fixtures_at(std::size_t animation, double seconds) const {
    return fixtures_of(rig_, pose_at(rig_, rig_.animations[animation].channels, seconds));
  }

  std::vector<ModelPart> parts_at(std::size_t animation, double seconds) const {
    return parts_in(pose_at(rig_, rig_.animations[animation].channels, seconds));
  }

  /// Each target has a weight of its own, so that swapping two shows.
  std::vector<ModelPart> parts_with_every_morph() const {
    Pose pose = rest_;
    for (const Rig::Placement& placement : rig_.placements) {
      std::vector<double>& weights = pose.nodes[placement.node].morph_weights;
      weights.resize(std::max(weights.size(), placement.shape->targets.size()));
      for (std::size_t k = 0; k < weights.size(); ++k) {
        weights[k] = 0.25 + std::fmod((k + 1) * std::numbers::phi, 1.0) / 2;
      }
    }
    return parts_in(pose);
  }

  std::vector<ModelPart> parts_with_bent_joints() const {
    std::set<const Rig::Skin*> skins;
    std::set<std::size_t> joints;
    for (const Rig::Placement& placement : rig_.placements) {
      if (placement.skin == nullptr || !skins.insert(placement.skin.get()).second) continue;
      joints.insert(placement.skin->joints.begin(), placement.skin->joints.end());
    }
    Pose pose = rest_;
    place_nodes(rig_, pose, joints);
    return parts_in(pose);
  }

 private:
  std::vector<ModelPart> parts_in(const Pose& pose) const {
    std::vector<MeshPtr> meshes = rest_meshes_;
    parallel_tasks(deformable_.size(), [&](std::size_t k) {
      const Rig::Placement& placement = rig_.placements[deformable_[k]];
      const Deformation deformation = deformation_of(placement, pose);
      if (deformation == deformation_of(placement, rest_)) return;
      meshes[deformable_[k]] = placement.shape->deformed(deformation);
    });
    return place(meshes, pose);
  }

  std::vector<ModelPart> place(const std::vector<MeshPtr>& meshes, const Pose& pose) const {
    std::vector<ModelPart> parts;
    parts.reserve(meshes.size());
    for (std::size_t k = 0; k < meshes.size(); ++k) {
      const Rig::Placement& placement = rig_.placements[k];
      const auto add = [&](const glm::dmat4& matrix) {
        if (!is_finite(matrix)) fail("the transform of node {} is not finite", placement.node);
        parts.push_back({meshes[k], matrix, placement.material, placement.variant_materials});
      };
      // A skinned mesh follows its joints alone, wherever its own node is.
      const glm::dmat4 model_from_node =
          placement.skin != nullptr ? glm::dmat4(1) : pose.model_from_nodes[placement.node];
      if (placement.node_from_instances == nullptr) {
        add(model_from_node);
        continue;
      }
      for (const glm::dmat4& instance : *placement.node_from_instances) {
        add(model_from_node * instance);
      }
    }
    return parts;
  }

  Rig rig_;
  Pose rest_;
  std::vector<MeshPtr> rest_meshes_;     ///< One for each placement.
  std::vector<std::size_t> deformable_;  ///< The placements with a skin or morph targets.
};

}  // namespace

void NodePose::set(Channel::Property property, const std::vector<double>& value) {
  using Property = Channel::Property;
  if (property == Property::morph_weights) morph_weights = value;
  if (property == Property::translation) translation = {value[0], value[1], value[2]};
  if (property == Property::scale) scale = {value[0], value[1], value[2]};
  if (property == Property::rotation) {
    rotation = glm::normalize(glm::dquat(value[3], value[0], value[1], value[2]));
  }
}

glm::dmat4 NodePose::parent_from_node() const {
  glm::dmat4 matrix = glm::mat4_cast(rotation);
  for (int axis = 0; axis < 3; ++axis) matrix[axis] *= scale[axis];
  matrix[3] = glm::dvec4(translation, 1);
  return matrix;
}

Model model_from_rig(Rig rig) {
  if (rig.animations.size() > 1) add_joint_animation(rig.animations);
  const auto poser = std::make_shared<const Poser>(std::move(rig));
  Model model{.parts = poser->rest_parts(), .fixtures = poser->rest_fixtures()};
  for (const Rig::Animation& animation : poser->rig().animations) {
    float duration = 0;
    for (const Channel& channel : animation.channels) {
      duration = std::max(duration, channel.times.back());
    }
    const std::size_t index = model.clips.size();
    model.clips.push_back({animation.name, duration, [poser, index](double seconds) {
                             return poser->parts_at(index, seconds);
                           }});
    if (model.fixtures.lights.empty() && model.fixtures.cameras.empty()) continue;
    model.clips.back().fixtures = [poser, index](double seconds) {
      return poser->fixtures_at(index, seconds);
    };
  }
  const std::vector<Rig::Placement>& placements = poser->rig().placements;
  if (std::ranges::any_of(placements,
                          [](const auto& one) { return !one.shape->targets.empty(); })) {
    model.trials.push_back(
        {"the morph targets", [poser] { return poser->parts_with_every_morph(); }});
  }
  if (std::ranges::any_of(placements, [](const auto& one) { return one.skin != nullptr; })) {
    model.trials.push_back({"the skin", [poser] { return poser->parts_with_bent_joints(); }});
  }
  return model;
}

}  // namespace pinhole
