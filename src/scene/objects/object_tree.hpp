#pragma once

#include <deque>
#include <map>
#include <span>

#include "scene/objects/compiled_style.hpp"
#include "scene/values/compiled_transform.hpp"

namespace pinhole {

/// The most copies of objects, and of their meshes, that a scene expands to.
inline constexpr std::uint64_t kMaxCopies = 2'000'000;

/// A scene's objects, compiled. Where each copy's draws go in the list is known beforehand, so
/// threads fill it without meeting.
class ObjectTree {
 public:
  ObjectTree(std::span<const Object> objects, Compiler& compiler, const StyleDefaults& defaults);
  ObjectTree(const ObjectTree&) = delete;
  ObjectTree& operator=(const ObjectTree&) = delete;

  bool uses_time() const { return uses_time_; }
  std::size_t draw_count() const { return root_.draws_per_copy; }
  /// Sets the list's `draws` and `owned`.
  void evaluate(Moment moment, DrawList& list) const;

 private:
  struct Node {
    std::string_view name;
    std::uint32_t repeat = 1;
    std::uint32_t total = 1;  ///< Copies in the whole scene.
    bool chain = false;
    bool resets_opacity = false;
    std::size_t first_draw = 0;  ///< Counted from that of the parent's copy.
    std::size_t draws_per_copy = 0;
    std::size_t work_per_copy = 1;  ///< Itself and the copies below it.
    CompiledTransform transform;
    Formula opacity = 1;
    CompiledStyle style;
    std::vector<StyledPart> parts;
    std::optional<std::size_t> clip;  ///< In `clips_`.
    std::vector<Node> children;
  };
  class Builder;
  class Walker;

  Node root_;
  bool uses_time_ = false;
  std::vector<const ModelClip*> clips_;
  // What the nodes point to.
  std::deque<std::string> names_;
  std::vector<std::shared_ptr<const void>> shapes_;
};

}  // namespace pinhole
