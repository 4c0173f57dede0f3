#include "scene/values/compiled_transform.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <glm/matrix.hpp>

#include "base/fail.hpp"
#include "base/matrices.hpp"
#include "base/portable_math.hpp"
#include "scene/camera/projections.hpp"

namespace pinhole {
namespace {

bool has_right_count(const Step& step) {
  const std::size_t count = step.numbers.size();
  switch (step.kind) {
    case Step::Kind::translate:
      return count == 3;
    case Step::Kind::scale:
      return count == 1 || count == 3;
    case Step::Kind::rotate:
      return count == 1 || count == 4;
    case Step::Kind::quaternion:
    case Step::Kind::perspective:
    case Step::Kind::orthographic:
      return count == 4;
    case Step::Kind::look_at:
    case Step::Kind::linear:
      return count == 9;
    case Step::Kind::shear:
      return count == 2;
    case Step::Kind::rows:
    case Step::Kind::columns:
      return count == 16;
    case Step::Kind::inverse:
      return count == 0;
    default:
      return count == 1;
  }
}

/// Turns column `from` toward column `to`: a rotation about the third axis.
void append_turn(glm::dmat4& matrix, int from, int to, portable::SinCos angle) {
  const glm::dvec4 old = matrix[from];
  matrix[from] = old * angle.cos + matrix[to] * angle.sin;
  matrix[to] = matrix[to] * angle.cos - old * angle.sin;
}

void append_linear(glm::dmat4& matrix, const glm::dmat3& linear) {
  const glm::dmat3x4 product = glm::dmat3x4(matrix) * linear;
  for (int column = 0; column < 3; ++column) matrix[column] = product[column];
}

/// The determinant is judged against the columns' lengths, so that scale alone decides nothing.
bool is_singular(const glm::dmat4& matrix) {
  constexpr double kFlat = 1e-14;

  glm::dmat4 unit = is_affine(matrix) ? glm::dmat4(glm::dmat3(matrix)) : matrix;
  for (int column = 0; column < 4; ++column) unit[column] /= glm::length(unit[column]);
  return !(std::abs(glm::determinant(unit)) > kFlat);
}

bool is_camera_step(Step::Kind kind) {
  return kind == Step::Kind::perspective || kind == Step::Kind::orthographic ||
         kind == Step::Kind::look_at;
}

/// A number of a step that is written with a camera's keys.
Formula camera_number(const Step& step, std::size_t index, Compiler& compiler, const KeyPath& key) {
  const Number& number = step.numbers[index];
  if (step.kind == Step::Kind::look_at) {
    const KeyPath vector = key / std::array{"eye", "target", "up"}.at(index / 3);
    return {number, compiler, vector[index % 3]};
  }
  const bool is_perspective = step.kind == Step::Kind::perspective;
  const std::array names{is_perspective ? "fov" : "height", "aspect", "near", "far"};
  const Range depths = is_perspective ? kPositive : Range();
  const std::array ranges{is_perspective ? kFovRange : kPositive, kPositive, depths, depths};
  return {number, compiler, key / names.at(index), ranges.at(index)};
}

glm::dmat4 camera_matrix(Step::Kind kind, const std::array<Column, 16>& values, std::uint32_t k,
                         const std::string& place, Moment moment) {
  const auto at = [&](int index) { return values.at(index)[k]; };
  if (kind == Step::Kind::look_at) {
    const glm::dvec3 eye(at(0), at(1), at(2));
    const glm::dvec3 back = eye - glm::dvec3(at(3), at(4), at(5));
    const glm::dvec3 up(at(6), at(7), at(8));
    if (!(glm::length(back) > 0)) fail("{}: eye and target are one point {}", place, when(moment));
    if (!(glm::length(up) > 0)) fail("{}.up: has no length {}", place, when(moment));
    return view_from(eye, look_along(back / glm::length(back), up / glm::length(up)));
  }
  if (!(at(2) < at(3))) fail("{}: near ({:g}) must be less than far ({:g})", place, at(2), at(3));
  const glm::dvec2 shape(1 / at(1), 1);
  return kind == Step::Kind::perspective ? perspective(shape / slope_of(at(0)), at(2), at(3))
                                         : orthographic(shape * 2.0 / at(0), at(2), at(3));
}

}  // namespace

glm::dmat3 rotation(double degrees, const glm::dvec3& axis) {
  const portable::SinCos angle = portable::sincos_degrees(degrees);
  const glm::dmat3 cross(0, axis.z, -axis.y, -axis.z, 0, axis.x, axis.y, -axis.x, 0);
  return glm::dmat3(angle.cos) + cross * angle.sin +
         glm::outerProduct(axis, axis) * (1 - angle.cos);
}

CompiledTransform::CompiledTransform(const Transform& transform, Compiler& compiler,
                                     const KeyPath& place, int depth) {
  if (depth > kMaxNesting) place.fail("nested more than {} deep", kMaxNesting);
  const std::size_t varying_before = compiler.varying_formulas;
  for (const Step& step : transform) {
    const KeyPath entry = place[steps_.size()];
    const KeyPath key = entry / kStepNames.at(static_cast<std::size_t>(step.kind));
    if (!has_right_count(step)) key.fail("cannot take {} numbers", step.numbers.size());

    CompiledStep& compiled = steps_.emplace_back(CompiledStep{step.kind});
    const std::size_t count = step.numbers.size();
    const bool has_axis = step.kind == Step::Kind::rotate && count > 1;
    const KeyPath axis = entry / "axis";
    for (std::size_t index = 0; index < count; ++index) {
      if (is_camera_step(step.kind)) {
        compiled.numbers.push_back(camera_number(step, index, compiler, key));
        continue;
      }
      const KeyPath here = count == 1 || (has_axis && index == 0) ? key
                           : has_axis                             ? axis[index - 1]
                                                                  : key[index];
      compiled.numbers.emplace_back(step.numbers[index], compiler, here);
    }
    if (step.origin) compiled.origin.emplace(*step.origin, compiler, entry / "origin");
    if (step.kind == Step::Kind::inverse) {
      compiled.inverted =
          std::make_shared<CompiledTransform>(step.inverted, compiler, key, depth + 1);
    }
    if (has_axis || step.kind == Step::Kind::quaternion || step.kind == Step::Kind::inverse ||
        is_camera_step(step.kind)) {
      compiled.place = (has_axis ? axis : key).text();
    }
  }
  if (!steps_.empty() && compiler.varying_formulas == varying_before) {
    constant_ = at({});
    steps_ = std::vector<CompiledStep>();
  }
}

void CompiledTransform::append_to(const CopyBatch& batch, std::span<glm::dmat4> matrices) const {
  if (constant_) {
    for (glm::dmat4& matrix : matrices) matrix *= *constant_;
  }
  for (const CompiledStep& step : steps_) {
    std::array<Column, 3> origin;
    const auto move_by_origin = [&](double sign) {
      for (std::uint32_t k = 0; k < batch.size; ++k) {
        append_translation(matrices[k],
                           sign * glm::dvec3(origin[0][k], origin[1][k], origin[2][k]));
      }
    };
    if (step.origin) {
      step.origin->evaluate(batch, origin);
      move_by_origin(1);
    }
    step.append_to(batch, matrices);
    if (step.origin) move_by_origin(-1);
  }
}

glm::dmat4 CompiledTransform::at(Moment moment) const {
  glm::dmat4 matrix(1);
  append_to({moment}, {&matrix, 1});
  return matrix;
}

void CompiledTransform::CompiledStep::append_to(const CopyBatch& batch,
                                                std::span<glm::dmat4> matrices) const {
  std::array<Column, 16> values;
  for (std::size_t index = 0; index < numbers.size(); ++index) {
    numbers[index].evaluate(batch, values[index]);
  }
  const auto each = [&](const auto& append) {
    for (std::uint32_t k = 0; k < batch.size; ++k) append(matrices[k], k);
  };
  const auto vector_at = [&](int first, std::uint32_t k) {
    return glm::dvec3(values[first][k], values[first + 1][k], values[first + 2][k]);
  };
  const auto unit = [&](const auto& vector) {
    const double length = glm::length(vector);
    if (length == 0) fail("{}: has no length {}", place, when(batch.moment));
    return vector / length;
  };
  const auto turn = [&](int from, int to) {
    portable::SinCos angle{};
    each([&](glm::dmat4& matrix, std::uint32_t k) {
      if (k == 0 || values[0][k] != values[0][k - 1]) {
        angle = portable::sincos_degrees(values[0][k]);
      }
      append_turn(matrix, from, to, angle);
    });
  };

  switch (kind) {
    case Step::Kind::translate:
      return each([&](glm::dmat4& matrix, auto k) { append_translation(matrix, vector_at(0, k)); });
    case Step::Kind::scale:
      return each([&](glm::dmat4& matrix, auto k) {
        for (int axis = 0; axis < 3; ++axis) {
          matrix[axis] *= values[numbers.size() > 1 ? axis : 0][k];
        }
      });
    case Step::Kind::rotate_x:
      return turn(1, 2);
    case Step::Kind::rotate_y:
      return turn(2, 0);
    case Step::Kind::rotate_z:
    case Step::Kind::rotate:
      if (numbers.size() == 1) return turn(0, 1);
      return each([&](glm::dmat4& matrix, auto k) {
        append_linear(matrix, rotation(values[0][k], unit(vector_at(1, k))));
      });
    case Step::Kind::quaternion:
      return each([&](glm::dmat4& matrix, auto k) {
        append_linear(matrix, glm::mat3_cast(unit(glm::dquat(values[3][k], vector_at(0, k)))));
      });
    case Step::Kind::shear:
      return each([&](glm::dmat4& matrix, auto k) {
        append_linear(matrix, glm::dmat3(glm::dmat2(1, values[1][k], values[0][k], 1)));
      });
    case Step::Kind::linear:
      return each([&](glm::dmat4& matrix, auto k) {
        append_linear(
            matrix, glm::transpose(glm::dmat3(vector_at(0, k), vector_at(3, k), vector_at(6, k))));
      });
    case Step::Kind::rows:
    case Step::Kind::columns:
      return each([&](glm::dmat4& matrix, auto k) {
        glm::dmat4 given;
        for (int index = 0; index < 16; ++index) given[index / 4][index % 4] = values[index][k];
        matrix *= kind == Step::Kind::rows ? glm::transpose(given) : given;
      });
    case Step::Kind::perspective:
    case Step::Kind::orthographic:
    case Step::Kind::look_at:
      return each([&](glm::dmat4& matrix, auto k) {
        matrix *= camera_matrix(kind, values, k, place, batch.moment);
      });
    case Step::Kind::inverse:
      std::array<glm::dmat4, kBatchSize> forward;
      forward.fill(glm::dmat4(1));
      inverted->append_to(batch, std::span(forward).first(batch.size));
      return each([&](glm::dmat4& matrix, auto k) {
        if (is_singular(forward[k])) {
          fail("{}: the steps are singular {}, so they have no inverse", place, when(batch.moment));
        }
        matrix *= glm::inverse(forward[k]);
      });
  }
}

}  // namespace pinhole
