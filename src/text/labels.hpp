#pragma once

#include <string_view>
#include <vector>

#include "pipeline/draw_list.hpp"

namespace pinhole {

struct PlacedText {
  std::string_view text;
  glm::dvec2 at;  ///< Of the anchor, in pixels.
  TextStyle style;
};

/// Takes a list's labels to the screen, but for those that the camera does not see.
std::vector<PlacedText> place_labels(const DrawList& list);

}  // namespace pinhole
