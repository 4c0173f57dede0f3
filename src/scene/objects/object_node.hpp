#pragma once

#include <memory>
#include <span>
#include <vector>

#include "model/model.hpp"
#include "scene/objects/compiled_style.hpp"
#include "scene/objects/compiled_text.hpp"
#include "scene/objects/computed_mesh.hpp"
#include "scene/values/compiled_transform.hpp"

namespace pinhole {

/// Indices into a draw list's arrays, or counts of their entries.
struct Slots {
  std::uint32_t draws = 0;
  std::uint32_t screen_draws = 0;
  std::uint32_t labels = 0;
  std::uint32_t numbers = 0;  ///< Each copy that has draws takes the next, for its id.

  Slots operator+(const Slots& more) const {
    return {draws + more.draws, screen_draws + more.screen_draws, labels + more.labels,
            numbers + more.numbers};
  }
  Slots operator*(std::uint32_t times) const {
    return {draws * times, screen_draws * times, labels * times, numbers * times};
  }
};

/// One object of the scene, compiled. It stands for all of its copies.
struct ObjectNode {
  /// What few objects have.
  struct Extras {
    std::optional<Formula> visible;
    std::optional<CompiledText> text;
    // Places in the tree's lists.
    std::optional<std::size_t> clip;
    std::optional<std::size_t> computed_mesh;
    std::optional<std::size_t> trail;
  };

  bool has_draws() const { return !parts.empty() || (extras && extras->trail); }

  std::string_view name;
  const ObjectNode* parent = nullptr;
  std::uint32_t repeat = 1;
  std::uint32_t total = 1;  ///< Copies in the whole scene.
  bool chain = false;
  bool resets_opacity = false;
  bool resets_transform = false;
  bool is_on_screen = false;
  std::optional<std::uint16_t> id;
  Slots first;  ///< Counted from those of the parent's copy.
  Slots per_copy;
  std::size_t work_per_copy = 1;  ///< Itself and the copies below it.
  CompiledTransform transform;
  Formula opacity = 1;
  CompiledStyle style;
  std::vector<StyledPart> parts;
  std::unique_ptr<Extras> extras;
  std::vector<ObjectNode> children;
};

}  // namespace pinhole
