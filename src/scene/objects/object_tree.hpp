#pragma once

#include <deque>
#include <map>
#include <span>

#include "scene/objects/compiled_trail.hpp"
#include "scene/objects/object_node.hpp"

namespace pinhole {

/// The most copies of objects, and of their meshes, that a scene expands to.
inline constexpr std::uint64_t kMaxCopies = 2'000'000;

/// A scene's objects, compiled. Where each copy's draws go in the list is known beforehand, so
/// threads fill it without meeting.
class ObjectTree {
 public:
  /// Its objects are numbered from `first_number`.
  ObjectTree(std::span<const Object> objects, Compiler& compiler, const StyleDefaults& defaults,
             std::uint32_t first_number);
  ObjectTree(const ObjectTree&) = delete;
  ObjectTree& operator=(const ObjectTree&) = delete;

  bool uses_time() const { return uses_time_; }
  bool has_physical_faces() const { return has_physical_faces_; }
  /// How many draws, labels and numbers it has if all is visible.
  const Slots& counts() const { return root_.per_copy; }
  /// The time that `evaluate_extent` takes, in units of that for one copy of a cube.
  std::size_t cost() const { return cost_; }

  /// Sets the list's draws, those of its screen layer, its labels and `owned`. Labels that nothing
  /// gives a colour get `label_ink`.
  void evaluate(Moment moment, Color label_ink, DrawList& list) const;
  /// The same, with only as much care for trails as finding the contents' extent needs.
  void evaluate_extent(Moment moment, DrawList& list) const;

  /// The models' own lights, placed in the world: the first `most` of them.
  std::vector<ModelLight> lights(Moment moment, std::size_t most) const;
  std::size_t light_count() const;
  /// The cameras of the first model that has any, placed in the world by its first visible copy.
  std::vector<ModelCamera> cameras(Moment moment) const;
  /// Their names, whatever is visible.
  std::vector<std::string> camera_names() const;

  /// What an id stands for. All that were given one `id` share it.
  struct Named {
    std::string name;
    bool was_given = false;
  };
  /// Throws Error on a number that is too large for an id, or that is another object's `id`.
  void add_id_names(std::string_view prefix, std::map<std::uint16_t, Named>& names) const;

 private:
  class Builder;
  class Walker;
  struct VaryingMesh {
    std::shared_ptr<const ComputedMesh> mesh;
    bool differs_by_copy;
  };
  struct StyledTrail {
    CompiledTrail trail;
    StyledPart part;
  };
  /// A model with lights or cameras.
  struct FixtureOwner {
    const ObjectNode* node;
    const Model* model;
    const ModelClip* clip;

    ModelFixtures at(Moment moment) const;
  };

  const FixtureOwner* model_with_cameras() const;

  ObjectNode root_;
  std::uint32_t first_number_;
  bool uses_time_ = false;
  bool has_physical_faces_ = false;
  bool may_leave_gaps_ = false;  ///< Whether a slot can stay empty.
  std::size_t cost_ = 0;
  std::vector<const ModelClip*> clips_;
  std::vector<VaryingMesh> varying_meshes_;
  std::vector<StyledTrail> trails_;
  std::vector<double> key_times_;  ///< In order, if there are trails.
  std::vector<FixtureOwner> fixture_owners_;
  // What the nodes point to.
  std::deque<std::string> names_;
  std::vector<std::shared_ptr<const void>> shapes_;
  MaterialStore materials_;
};

/// From a mesh's positions as they are stored.
inline glm::dmat4 object_from_stored(const Mesh& mesh,
                                     glm::dmat4 object_from_mesh = glm::dmat4(1)) {
  append_translation(object_from_mesh, mesh.data().origin);
  return object_from_mesh;
}

}  // namespace pinhole
