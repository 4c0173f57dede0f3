#pragma once

#include <functional>

#include "io/scene/json.hpp"
#include "pinhole/number.hpp"

// The values of a scene file: numbers, vectors and colours.
namespace pinhole {

/// Plain, an expression or keyframes.
Number read_number(Json value);
/// [x, y, z], or [x, y] with z = 0, or keyframes of those.
Vector read_vector(Json value);
Paint read_paint(Json value);
/// A colour in which no expression or keyframes are allowed.
Color read_plain_color(Json value);

using Numbers = std::vector<Number>;

/// What `read` makes of a value. Keyframes of such values become keyframes of each number.
Numbers read_keyed(Json value, const std::function<Numbers(Json)>& read);
/// A list of at least `least` numbers; `defaults` fills in the rest.
Numbers read_list(Json list, std::size_t least, Numbers defaults);
Numbers read_keyed_list(Json value, std::size_t least, const Numbers& defaults);

/// Sets `target` to what `read` makes of a member, if the object has it.
template <class T, class Read>
void read_member(Json object, std::string_view key, T& target, const Read& read) {
  if (const std::optional<Json> member = object.find(key)) target = read(*member);
}

}  // namespace pinhole
