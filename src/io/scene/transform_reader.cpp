#include "io/scene/transform_reader.hpp"

#include <algorithm>
#include <cmath>

#include "base/spelling.hpp"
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

/// The 16 numbers of a 4×4. A 3×3 is 2D: its third row and column become the fourth.
Numbers read_matrix(Json matrix, Kind kind) {
  const std::vector<Json> entries = matrix_entries(matrix, kind);
  const auto side = static_cast<std::size_t>(std::sqrt(entries.size()));
  const auto widened = [&](std::size_t index) { return side == 3 && index == 2 ? 3 : index; };
  Numbers numbers{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
  for (std::size_t index = 0; index < entries.size(); ++index) {
    const Json entry = entries[index];
    const bool is_in_last_row = (kind == Kind::rows ? index / side : index % side) == 2;
    if (side == 3 && is_in_last_row &&
        !(entry.is(Type::number) && entry.number() == (index == 8 ? 1 : 0))) {
      matrix.fail("a 3x3 matrix is 2D and needs 0, 0, 1 as its last row; for 3D write a 4x4");
    }
    numbers[widened(index / side) * 4 + widened(index % side)] = read_number(entry);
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
    case Kind::inverse:
      return {};
    default:
      return {read_number(value)};
  }
}

Step read_step(Json object) {
  constexpr auto kKeys = [] {
    std::array<std::string_view, kStepNames.size() + 2> keys{"axis", "origin"};
    std::ranges::copy(kStepNames, keys.begin() + 2);
    return keys;
  }();
  std::optional<Step> step;
  for (const Json member : object.object(kKeys)) {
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

Transform read_transform(Json steps) {
  if (steps.is(Type::object)) steps.fail("expected a list of steps: put [ ] around them");
  Transform transform;
  transform.reserve(steps.array().size());
  for (const Json step : steps) transform.push_back(read_step(step));
  return transform;
}

}  // namespace pinhole
