#pragma once

#include <cstdint>
#include <glm/mat4x4.hpp>
#include <optional>
#include <vector>

#include "pinhole/number.hpp"

namespace pinhole {

struct Step;

/// Steps multiplied left to right onto column vectors: the last acts on a vertex first.
using Transform = std::vector<Step>;

/// One step of a transform. The functions below make them; angles are degrees.
struct Step {
  enum class Kind : std::uint8_t {
    translate,     ///< x, y, z
    scale,         ///< One factor, or x, y, z
    rotate,        ///< The angle, then the axis unless it is +z
    rotate_x,      ///< The angle
    rotate_y,      ///< The angle
    rotate_z,      ///< The angle
    quaternion,    ///< x, y, z, w
    shear,         ///< kx, ky
    rows,          ///< 16 numbers
    columns,       ///< 16 numbers
    inverse,       ///< None: see `inverted`
    perspective,   ///< fov, aspect, near, far
    orthographic,  ///< height, aspect, near, far
    look_at,       ///< x, y and z of the eye, of the target and of up
    linear         ///< 9 numbers, by rows
  };

  Kind kind = Kind::translate;
  std::vector<Number> numbers = {};
  Transform inverted = {};
  std::optional<Vector> origin = {};  ///< The point that the step acts about.
};

inline Step translate(const Number& x, const Number& y, const Number& z = 0) {
  return {Step::Kind::translate, {x, y, z}};
}
inline Step scale(const Number& factor) {
  return {Step::Kind::scale, {factor}};
}
inline Step scale(const Number& x, const Number& y, const Number& z = 1) {
  return {Step::Kind::scale, {x, y, z}};
}
inline Step rotate(const Number& angle) {
  return {Step::Kind::rotate, {angle}};
}
inline Step rotate(const Number& angle, const Vector& axis) {
  return {Step::Kind::rotate, {angle, axis[0], axis[1], axis[2]}};
}
inline Step matrix(const glm::dmat4& values) {
  Step step{Step::Kind::columns};
  for (int index = 0; index < 16; ++index) step.numbers.emplace_back(values[index / 4][index % 4]);
  return step;
}

}  // namespace pinhole
