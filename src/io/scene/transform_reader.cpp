#include "io/scene/transform_reader.hpp"

#include <algorithm>
#include <cmath>

#include "base/spelling.hpp"
#include "io/scene/keys.hpp"
#include "io/scene/value_reader.hpp"
#include "scene/values/compiled_transform.hpp"

namespace pinhole {
namespace {

using Type = Json::Type;
using Kind = Step::Kind;

Numbers read_scale(Json value) {
  const auto read = [](Json factors) {
    return factors.is(Type::array) ? read_list(factors, 2, {1, 1, 1})
                                   : Numbers(3, read_number(factors));
  };
  const bool is_uniform = !value.is(Type::array) && !value.is(Type::object);
  return is_uniform ? Numbers{read_number(value)} : read_keyed(value, read);
}

/// q and −q are one rotation. Each plain key takes the sign nearer the key before, so that the turn
/// between them goes the short way.
Numbers read_quaternion(Json value) {
  glm::dvec4 previous(0);
  return read_keyed(value, [&previous](Json list) {
    Numbers parts = read_list(list, 4, Numbers(4));
    glm::dvec4 key(0);
    for (int part = 0; part < 4; ++part) {
      if (!list[part].is(Type::number)) return parts;
      key[part] = parts[part].plain();
    }
    previous = glm::dot(key, previous) < 0 ? -key : key;
    return Numbers{previous.x, previous.y, previous.z, previous.w};
  });
}

/// The entries of a square matrix, line after line, without the padding of a mat3x3f.
std::vector<Json> matrix_entries(Json matrix, Kind kind) {
  std::vector<Json> entries;
  if (matrix.array(1)[0].is(Type::array) || kind == Kind::rows) {
    if (!matrix[0].is(Type::array)) matrix.fail("expected a list of rows, each a list of numbers");
    for (const Json line : matrix.array(2, 4)) {
      for (const Json entry : line.array(matrix.size(), matrix.size())) entries.push_back(entry);
    }
    return entries;
  }
  const std::size_t count = matrix.size();
  if (count != 4 && count != 9 && count != 12 && count != 16) {
    matrix.fail("expected 4, 9, 12 or 16 numbers, not {}", count);
  }
  std::size_t position = 0;
  for (const Json entry : matrix) {
    if (count != 12 || ++position % 4 != 0) {
      entries.push_back(entry);
    } else {
      read_number(entry);
    }
  }
  return entries;
}

Numbers read_linear(Json rows) {
  if (!rows.array(1)[0].is(Type::array)) {
    rows.fail("expected a list of rows, each a list of numbers");
  }
  Numbers numbers;
  for (const Json row : rows.array(3, 3)) {
    for (const Json entry : row.array(3, 3)) numbers.push_back(read_number(entry));
  }
  return numbers;
}

// clang-format off
const KeyList& perspective_keys() {
  static const KeyList keys("perspective", R"("required": ["near", "far"])", {
      {"fov", "Vertical, in degrees.", kNumberType, "45"},
      {"aspect", "Width over height.", kNumberType, R"("aspect")"},
      {"near", "The distance that becomes depth 0.", kNumberType},
      {"far", "The distance that becomes depth 1.", kNumberType}});
  return keys;
}

const KeyList& orthographic_keys() {
  static const KeyList keys("orthographic", R"("required": ["height", "near", "far"])", {
      {"height", "Of the view, in world units.", kNumberType},
      perspective_keys().keys()[1], perspective_keys().keys()[2], perspective_keys().keys()[3]});
  return keys;
}

const KeyList& look_at_keys() {
  static const KeyList keys("look_at", R"("required": ["eye"])", {
      {"eye", "Where the camera is.", kVectorType},
      {"target", "What it looks at.", kVectorType, "[0, 0, 0]"},
      {"up", "Which way is up in the world.", kVectorType, "[0, 1, 0]"}});
  return keys;
}
// clang-format on

/// The numbers of all the keys, in their order.
Numbers read_camera_step(Json object, const KeyList& keys) {
  object.object(keys.names());
  Numbers numbers;
  for (const Key& key : keys.keys()) {
    const auto add = [&](Json value) {
      if (key.type.schema == kNumberType.schema) return numbers.push_back(read_number(value));
      for (const Number& part : read_vector(value)) numbers.push_back(part);
    };
    const std::optional<Json> given = object.find(key.name);
    if (!given && key.fallback.empty()) object.fail("needs '{}'", key.name);
    given ? add(*given) : add(JsonDocument(key.fallback).root());
  }
  return numbers;
}

Numbers read_step_numbers(Json value, Kind kind) {
  switch (kind) {
    case Kind::translate:
      return read_keyed_list(value, 2, {0, 0, 0});
    case Kind::scale:
      return read_scale(value);
    case Kind::quaternion:
      return read_quaternion(value);
    case Kind::shear:
      return read_keyed_list(value, 2, {0, 0});
    case Kind::rows:
    case Kind::columns:
      return read_keyed(value, [kind](Json matrix) { return read_matrix(matrix, kind); });
    case Kind::linear:
      return read_keyed(value, read_linear);
    case Kind::perspective:
      return read_camera_step(value, perspective_keys());
    case Kind::orthographic:
      return read_camera_step(value, orthographic_keys());
    case Kind::look_at:
      return read_camera_step(value, look_at_keys());
    case Kind::inverse:
      return {};
    default:
      return {read_number(value)};
  }
}

Step read_step(Json object) {
  std::optional<Step> step;
  for (const Json member : object.object(step_keys().names())) {
    const auto* const name = std::ranges::find(kStepNames, member.key());
    if (name == kStepNames.end()) continue;
    if (step) {
      object.fail(
          "'{}' and '{}' are two steps; give each its own {{}}, so that their order is clear",
          kStepNames[static_cast<int>(step->kind)], *name);
    }
    const auto kind = static_cast<Kind>(name - kStepNames.begin());
    step = {kind, read_step_numbers(member, kind)};
    if (kind == Kind::inverse) step->inverted = read_transform(member);
  }
  if (!step) object.fail("names no step; {}", suggestion("", kStepNames));

  read_member(object, "origin", step->origin, read_vector);
  if (const std::optional<Json> axis = object.find("axis")) {
    if (step->kind != Kind::rotate) axis->fail("only 'rotate' takes an axis");
    for (const Number& part : read_keyed_list(*axis, 3, Numbers(3))) step->numbers.push_back(part);
  }
  return std::move(*step);
}

}  // namespace

Numbers read_matrix(Json matrix, Kind kind) {
  Numbers numbers{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
  const bool is_nested = matrix.array(1)[0].is(Type::array);
  const std::size_t lines = kind == Kind::rows ? 3 : 4;
  const std::size_t length = kind == Kind::rows ? 4 : 3;
  if (is_nested && matrix.size() == lines && matrix[0].size() == length) {
    for (std::size_t line = 0; line < lines; ++line) {
      for (std::size_t at = 0; at < length; ++at) {
        numbers[line * 4 + at] = read_number(matrix[line].array(length, length)[at]);
      }
    }
    return numbers;
  }
  const std::vector<Json> entries = matrix_entries(matrix, kind);
  const auto side = static_cast<std::size_t>(std::sqrt(entries.size()));
  const auto widened = [&](std::size_t index) { return side == 3 && index == 2 ? 3 : index; };
  for (std::size_t index = 0; index < entries.size(); ++index) {
    const Json entry = entries[index];
    const bool is_in_last_row = (kind == Kind::rows ? index / side : index % side) == 2;
    if (side == 3 && is_in_last_row &&
        !(entry.is(Type::number) && entry.number() == (index == 8 ? 1 : 0))) {
      matrix.fail(
          "a 3x3 matrix is 2D and needs 0, 0, 1 as its last row; for 3D write a 4x4, or use the "
          "step 'linear'");
    }
    numbers[widened(index / side) * 4 + widened(index % side)] = read_number(entry);
  }
  return numbers;
}

const KeyList& step_keys() {
  // clang-format off
  static const KeyList keys("step", R"("dependencies": {"axis": ["rotate"]}, "oneOf": [
      {"required": ["translate"]}, {"required": ["scale"]}, {"required": ["rotate"]}, {"required": ["rotate_x"]},
      {"required": ["rotate_y"]}, {"required": ["rotate_z"]}, {"required": ["quaternion"]}, {"required": ["shear"]},
      {"required": ["rows"]}, {"required": ["columns"]}, {"required": ["linear"]}, {"required": ["inverse"]},
      {"required": ["perspective"]}, {"required": ["orthographic"]}, {"required": ["look_at"]}])", {
      {"translate", "z may be left out.", kVectorType},
      {"scale", "One factor, or one for each axis.", {R"("anyOf": [{"$ref": "#/definitions/number"}, {"$ref": "#/definitions/vector"}])"}},
      {"rotate", "Degrees about +z, or about axis.", kNumberType},
      {"rotate_x", "Degrees, right-handed.", kNumberType},
      {"rotate_y", "Degrees, right-handed.", kNumberType},
      {"rotate_z", "Degrees, right-handed.", kNumberType},
      {"quaternion", "x, y, z, w.", {R"("allOf": [{"$ref": "#/definitions/numbers"}], "minItems": 4, "maxItems": 4)"}},
      {"shear", "x += kx * y and y += ky * x.", {R"("allOf": [{"$ref": "#/definitions/vector"}], "maxItems": 2)"}},
      {"rows", "A 2x2, 3x3 (2D), 3x4 or 4x4 matrix, row by row.", kMatrixType},
      {"columns", "A matrix column by column: nested, or 4, 9, 12 or 16 numbers.",
       {R"("anyOf": [{"$ref": "#/definitions/lines"}, {"allOf": [{"$ref": "#/definitions/numbers"}], "anyOf": [{"minItems": 4, "maxItems": 4},
        {"minItems": 9, "maxItems": 9}, {"minItems": 12, "maxItems": 12}, {"minItems": 16, "maxItems": 16}]}])"}},
      {"linear", "A 3x3 matrix in 3D, row by row.", kMatrixType},
      {"inverse", "The inverse of these steps.", kTransformType},
      {"perspective", "A camera's projection matrix.", {.keys = perspective_keys}},
      {"orthographic", "A camera's projection matrix.", {.keys = orthographic_keys}},
      {"look_at", "A camera's view matrix.", {.keys = look_at_keys}},
      {"axis", "Of rotate.", {R"("allOf": [{"$ref": "#/definitions/vector"}], "minItems": 3)"}},
      {"origin", "The point that the step acts about.", kVectorType}});
  // clang-format on
  return keys;
}

Transform read_transform(Json steps) {
  if (steps.is(Type::object)) steps.fail("expected a list of steps: put [ ] around them");
  Transform transform;
  transform.reserve(steps.array().size());
  for (const Json step : steps) transform.push_back(read_step(step));
  return transform;
}

}  // namespace pinhole
