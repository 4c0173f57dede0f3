#pragma once

#include "scene/objects/object_node.hpp"

namespace pinhole {

/// A rough trail has few points, and serves only to find how far it extends.
enum class TrailDetail : std::uint8_t { full, rough };

/// An object's trail, compiled.
class CompiledTrail {
 public:
  /// The node's style and copies must be set, and it must stay where it is.
  CompiledTrail(const Trail& trail, const ObjectNode& node, Compiler& compiler,
                const KeyPath& place);

  const CompiledStyle& style() const { return style_; }
  /// About how many places of copies `paths` works out.
  std::size_t work(TrailDetail detail) const;

  /// The path in the world of each of the node's copies; null for one that has gone nowhere. It is
  /// broken where the copy was hidden. `key_times` rise; keyed motion has its corners at them.
  std::vector<MeshPtr> paths(Moment moment, std::span<const double> key_times,
                             TrailDetail detail) const;

 private:
  std::vector<double> times(double now, std::span<const double> key_times,
                            TrailDetail detail) const;

  const ObjectNode* node_;
  CompiledStyle style_;
  double seconds_;
  double since_;
  double fps_;
  std::size_t most_steps_;
};

}  // namespace pinhole
