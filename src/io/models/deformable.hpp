#pragma once

#include <glm/mat4x4.hpp>
#include <span>
#include <vector>

#include "pinhole/mesh.hpp"

namespace pinhole {

/// Offsets that a weight scales. Any array may be empty.
struct MorphTarget {
  Buffer<glm::vec3> positions;
  Buffer<glm::vec3> normals;
  Buffer<glm::vec3> tangents = {};
};

/// Four of the joints that move each vertex. The indices are whole numbers.
struct Influences {
  Buffer<glm::vec4> joints;
  Buffer<glm::vec4> weights;
};

/// What a mesh's shape depends on.
struct Deformation {
  std::vector<double> morph_weights;
  std::vector<glm::dmat4> model_from_bind;  ///< One for each joint; none without a skin.

  bool operator==(const Deformation&) const = default;
};

/// A mesh that morph targets and a skin may reshape.
struct Deformable {
  MeshPtr base;
  std::vector<MorphTarget> targets;
  std::vector<Influences> influences;

  /// Morphs, then skins; `base` itself if neither acts. Throws Error on a joint out of range.
  MeshPtr deformed(const Deformation& deformation) const;
};

}  // namespace pinhole
