#pragma once

#include <glm/gtc/quaternion.hpp>

#include "base/fail.hpp"
#include "io/models/channel.hpp"
#include "io/models/deformable.hpp"
#include "model/model.hpp"

namespace pinhole {

/// The most meshes, counting each placing of one, that a model file draws.
inline constexpr std::size_t kMaxModelParts = 4'000'000;

/// For a reader to call before it places `more` meshes beside those that it has `placed`.
inline void check_room_for_parts(std::size_t placed, std::size_t more) {
  if (more > kMaxModelParts || placed > kMaxModelParts - more) {
    fail("a model places at most {} meshes", kMaxModelParts);
  }
}

/// What an animation can change of a node.
struct NodePose {
  glm::dvec3 translation{0};
  glm::dquat rotation{1, 0, 0, 0};
  glm::dvec3 scale{1};
  std::vector<double> morph_weights;

  void set(Channel::Property property, const std::vector<double>& value);
  glm::dmat4 parent_from_node() const;
};

/// A tree of nodes that place, skin and morph meshes. Every index in it is in range.
struct Rig {
  struct Node {
    std::optional<std::size_t> parent;
    NodePose rest;
    std::optional<glm::dmat4> matrix;  ///< Instead of the pose's transform.
  };
  struct Skin {
    std::vector<std::size_t> joints;
    std::vector<glm::dmat4> joint_from_bind;
  };
  /// One mesh at one node.
  struct Placement {
    std::size_t node;
    std::shared_ptr<const Deformable> shape;
    std::shared_ptr<const Material> material;
    std::shared_ptr<const Skin> skin;
    std::shared_ptr<const std::vector<glm::dmat4>> node_from_instances;  ///< Null for one copy.
    std::vector<std::shared_ptr<const Material>> variant_materials = {};
  };
  struct Animation {
    std::string name;
    std::vector<Channel> channels;
  };

  std::vector<Node> nodes;
  std::vector<std::size_t> parents_first;  ///< Every node's index.
  std::vector<Placement> placements;
  std::vector<Animation> animations;
  /// Each with its node, which gives it its matrix.
  std::vector<std::pair<std::size_t, ModelLight>> lights = {};
  std::vector<std::pair<std::size_t, ModelCamera>> cameras = {};
};

/// The rig at rest, and a clip for each animation. A mesh that a pose leaves as it is at rest
/// stays the same Mesh, with all that renders have derived from it.
Model model_from_rig(Rig rig);

}  // namespace pinhole
