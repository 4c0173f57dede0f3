#include "io/scene/value_reader.hpp"

#include <algorithm>
#include <cmath>

#include "core/spelling.hpp"
#include "pinhole/scene.hpp"
#include "scene/transform_program.hpp"

namespace pinhole {
namespace {

using Type = Json::Type;
using Kind = Step::Kind;
using Numbers = std::vector<Number>;

Keyframes read_ease(Json keyframes) {
  Keyframes result;
  const std::optional<Json> ease = keyframes.find("ease");
  if (ease && ease->is(Type::array)) {
    result.ease = Ease::cubic_bezier;
    for (int index = 0; index < 4; ++index)
      result.bezier[index] = ease->array(4, 4)[index].number();
  } else if (ease) {
    result.ease = read_choice<Ease>(*ease, {"linear", "step", "smooth"});
  }
  return result;
}

/// What `read` makes of a value. Keyframes of such values become keyframes of each number.
template <class Read>
Numbers read_keyed(Json value, const Read& read) {
  if (!value.is(Type::object)) return read(value);
  const std::optional<Json> keys = value.object({"keys", "ease"}).find("keys");
  if (!keys) value.fail("keyframes need \"keys\": [[time, value], ...]");
  std::vector<Keyframes> tracks;
  for (const Json key : keys->array(1)) {
    const double time = key.array(2, 2)[0].number();
    if (!tracks.empty() && time < tracks.front().keys.back().time) {
      key.fail("times must rise, but {:g} follows {:g}", time, tracks.front().keys.back().time);
    }
    if (key[1].is(Type::object)) key[1].fail("a key's value cannot be keyframes");
    const Numbers numbers = read(key[1]);
    if (tracks.empty()) tracks.resize(numbers.size(), read_ease(value));
    for (std::size_t part = 0; part < tracks.size(); ++part) {
      tracks[part].keys.push_back({time, numbers[part]});
    }
  }
  return {tracks.begin(), tracks.end()};
}

/// A list of at least `least` numbers; `defaults` fills in the rest.
Numbers read_list(Json list, std::size_t least, Numbers defaults) {
  std::size_t index = 0;
  for (const Json entry : list.array(least, defaults.size()))
    defaults[index++] = read_number(entry);
  return defaults;
}

Numbers read_keyed_list(Json value, std::size_t least, const Numbers& defaults) {
  return read_keyed(value, [&](Json list) { return read_list(list, least, defaults); });
}

float read_channel(Json value) {
  const double channel = value.number();
  if (channel < 0 || channel > 1) {
    value.fail("colour channels run from 0 to 1, not to 255, and {:g} is outside that", channel);
  }
  return static_cast<float>(channel);
}

Numbers read_channels(Json value) {
  const bool is_computed = value.is(Type::array) && value.size() >= 3;
  if (!is_computed) {
    const Paint paint = read_plain_color(value);
    return {paint.channels.begin(), paint.channels.end()};
  }
  for (const Json channel : value) {
    if (channel.is(Type::number)) read_channel(channel);
  }
  return read_list(value, 3, {0, 0, 0, 1});
}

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

Number read_number(Json value) {
  if (value.is(Type::number)) return value.number();
  if (value.is(Type::string)) return value.string();
  if (!value.is(Type::object)) {
    value.fail("expected a number, an expression or keyframes, not {}", value.description());
  }
  return read_keyed(value, [](Json plain) { return Numbers{read_number(plain)}; }).front();
}

Vector read_vector(Json value) {
  const Numbers parts = read_keyed_list(value, 2, {0, 0, 0});
  return {parts[0], parts[1], parts[2]};
}

Paint read_paint(Json value) {
  const Numbers channels = read_keyed(value, read_channels);
  return {channels[0], channels[1], channels[2], channels[3]};
}

Color read_plain_color(Json value) {
  if (value.is(Type::string)) {
    try {
      return parse_color(value.string());
    } catch (const Error& error) {
      value.fail("{}", error.what());
    }
  }
  if (!value.is(Type::array)) {
    value.fail("expected a colour such as \"#c84678\" or [1, 0.5, 0], not {}", value.description());
  }
  std::array<float, 4> channels{0, 0, 0, 1};
  std::size_t index = 0;
  for (const Json channel : value.array(3, 4)) channels[index++] = read_channel(channel);
  return {channels[0], channels[1], channels[2], channels[3]};
}

Transform read_transform(Json steps) {
  if (steps.is(Type::object)) steps.fail("expected a list of steps: put [ ] around them");
  Transform transform;
  transform.reserve(steps.array().size());
  for (const Json step : steps) transform.push_back(read_step(step));
  return transform;
}

}  // namespace pinhole
