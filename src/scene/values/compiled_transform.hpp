#pragma once

#include <glm/mat4x4.hpp>
#include <span>

#include "pinhole/transform.hpp"
#include "scene/values/formula.hpp"

namespace pinhole {

/// The key that names each kind of step in a scene file, in the order of Step::Kind.
inline constexpr std::array<std::string_view, 15> kStepNames{
    "translate", "scale",       "rotate",       "rotate_x", "rotate_y",
    "rotate_z",  "quaternion",  "shear",        "rows",     "columns",
    "inverse",   "perspective", "orthographic", "look_at",  "linear"};

/// A right-handed turn about a unit axis.
glm::dmat3 rotation(double degrees, const glm::dvec3& axis);

/// `matrix` times a translation.
inline void append_translation(glm::dmat4& matrix, const glm::dvec3& by) {
  matrix[3] += matrix[0] * by.x + matrix[1] * by.y + matrix[2] * by.z;
}

/// A compiled Transform.
class CompiledTransform {
 public:
  CompiledTransform() = default;
  CompiledTransform(const Transform& transform, Compiler& compiler, const KeyPath& place,
                    int depth = 0);

  /// Multiplies each copy's matrix by the transform, on the right.
  void append_to(const CopyBatch& batch, std::span<glm::dmat4> matrices) const;
  /// For a transform outside any repeat.
  glm::dmat4 at(Moment moment) const;

 private:
  struct CompiledStep {
    Step::Kind kind;
    std::vector<Formula> numbers = {};
    std::shared_ptr<const CompiledTransform> inverted = {};
    std::optional<VectorFormula> origin = {};
    std::string place = {};  ///< Only for the kinds that can fail.

    void append_to(const CopyBatch& batch, std::span<glm::dmat4> matrices) const;
  };

  std::vector<CompiledStep> steps_;
  std::optional<glm::dmat4> constant_;  ///< The product, in place of steps that never vary.
};

}  // namespace pinhole
