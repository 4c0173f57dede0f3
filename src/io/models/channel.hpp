#pragma once

#include <vector>

#include "pinhole/buffer.hpp"

namespace pinhole {

/// Keyframes for one property of one node, by glTF's rules.
struct Channel {
  enum class Property { translation, rotation, scale, morph_weights };
  enum class Interpolation { step, linear, cubic_spline };

  std::size_t node = 0;
  Property property = Property::translation;
  Interpolation interpolation = Interpolation::linear;
  Buffer<float> times;  ///< Seconds, in order; at least one.
  /// Each key's value. In a cubic spline it lies between its arriving and leaving tangents.
  Buffer<float> values;

  /// Held before the first key and after the last. A rotation is a quaternion of any length.
  std::vector<double> value_at(double seconds) const;
};

/// How many numbers make one value; for morph weights, one target's.
constexpr int components_of(Channel::Property property) {
  using Property = Channel::Property;
  return property == Property::morph_weights ? 1 : property == Property::rotation ? 4 : 3;
}

}  // namespace pinhole
