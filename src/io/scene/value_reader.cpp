#include "io/scene/value_reader.hpp"

#include "base/fail.hpp"
#include "io/scene/keys.hpp"
#include "pinhole/scene.hpp"

namespace pinhole {
namespace {

using Type = Json::Type;

constexpr std::array<std::string_view, 3> kEaseNames{"linear", "step", "smooth"};

Keyframes read_ease(Json keyframes) {
  Keyframes result;
  const std::optional<Json> ease = keyframes.find("ease");
  if (ease && ease->is(Type::array)) {
    result.ease = Ease::cubic_bezier;
    for (int index = 0; index < 4; ++index) {
      result.bezier[index] = ease->array(4, 4)[index].number();
    }
  } else if (ease) {
    result.ease = static_cast<Ease>(ease->choice(kEaseNames));
  }
  return result;
}

float read_channel(Json value) {
  const double channel = value.number();
  if (channel < 0 || channel > 1) {
    value.fail("colour channels run from 0 to 1, not to 255, and {:g} is outside that", channel);
  }
  return static_cast<float>(channel);
}

Numbers read_channels(Json value) {
  const bool is_channel_list = value.is(Type::array) && value.size() >= 3;
  if (!is_channel_list) {
    const Paint paint = read_plain_color(value);
    return {paint.channels.begin(), paint.channels.end()};
  }
  for (const Json channel : value) {
    if (channel.is(Type::number)) read_channel(channel);
  }
  return read_list(value, 3, {0, 0, 0, 1});
}

}  // namespace

const KeyList& keyframe_keys() {
  static const KeyList keys(
      "keyframes", R"("required": ["keys"])",
      {{"keys",
        "[time, value] pairs, with times rising.",
        {R"("type": "array", "minItems": 1, "items": {"type": "array", "minItems": 2, "maxItems": 2, "items": [{"type": "number"}, {"type": ["number", "string", "array"]}]})"}},
       {"ease",
        "A name, or four numbers as in CSS cubic-bezier.",
        {R"("type": "array", "minItems": 4, "maxItems": 4, "items": {"type": "number"})",
         kEaseNames},
        R"("linear")"}});
  return keys;
}

Numbers read_keyed(Json value, const std::function<Numbers(Json)>& read) {
  if (!value.is(Type::object)) return read(value);
  const std::optional<Json> keys = value.object(keyframe_keys().names()).find("keys");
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

Numbers read_list(Json list, std::size_t least, Numbers defaults) {
  std::size_t index = 0;
  for (const Json entry : list.array(least, defaults.size())) {
    defaults[index++] = read_number(entry);
  }
  return defaults;
}

Numbers read_keyed_list(Json value, std::size_t least, const Numbers& defaults) {
  return read_keyed(value, [&](Json list) { return read_list(list, least, defaults); });
}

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
    return naming(value, [&] { return parse_color(value.string()); });
  }
  if (!value.is(Type::array)) {
    value.fail("expected a colour such as \"#c84678\" or [1, 0.5, 0], not {}", value.description());
  }
  std::array<float, 4> channels{0, 0, 0, 1};
  std::size_t index = 0;
  for (const Json channel : value.array(3, 4)) channels[index++] = read_channel(channel);
  return {channels[0], channels[1], channels[2], channels[3]};
}

}  // namespace pinhole
