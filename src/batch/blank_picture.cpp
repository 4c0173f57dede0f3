#include "batch/blank_picture.hpp"

#include <algorithm>

#include "scene/draw_summary.hpp"

namespace pinhole {

bool is_blank(const DrawList& list, const Image& image) {
  const Rgba8 background = to_rgba8(list.background);
  const auto is_background = [background](Rgba8 pixel) {
    return pixel == background || (pixel.a == 0 && background.a == 0);
  };
  // Most pictures give themselves away in their middle row.
  return std::ranges::all_of(image.row(image.height() / 2), is_background) &&
         std::ranges::all_of(image.pixels(), is_background);
}

std::string why_blank(const DrawList& list, FrameReport report) {
  return report.anything_visible
             ? "all that is drawn has the colour of the background, or is too faint"
             : why_nothing_is_visible(list);
}

}  // namespace pinhole
