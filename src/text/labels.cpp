#include "text/labels.hpp"

#include "pipeline/projection-inl.h"

namespace pinhole {

std::vector<PlacedText> place_labels(const DrawList& list) {
  const glm::dmat4 clip_from_world = reversed_clip_from_world(list.view);
  const glm::dmat4 clip_from_screen = reversed_clip_from_world(list.screen.view);
  std::vector<PlacedText> placed;
  placed.reserve(list.labels.size());
  for (const Label& label : list.labels) {
    const glm::dvec4 at =
        (label.on_screen ? clip_from_screen : clip_from_world) * glm::dvec4(label.at, 1);
    // A label that names the near or the far plane lies on it, give or take rounding.
    const double slack = 1e-6 * at.w;
    const bool is_in_depth = at.z >= -slack && at.z <= at.w + slack;
    if (at.w <= 0 || (!label.on_screen && list.view.clips_depth && !is_in_depth)) continue;
    const auto screen = HWY_NAMESPACE::map_to_screen(
        HWY_NAMESPACE::divide_by_w(ClipPoint<double>{at.x, at.y, at.z, at.w}), list.size);
    placed.push_back({label.text, glm::dvec2(screen.x, screen.y) + label.offset, label.style});
  }
  return placed;
}

}  // namespace pinhole
