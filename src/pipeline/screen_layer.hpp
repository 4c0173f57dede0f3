#pragma once

#include "pipeline/draw_list.hpp"

namespace pinhole {

/// A list's screen layer as a picture of its own, on nothing. It borrows the list's meshes.
inline DrawList screen_picture(const DrawList& list) {
  return {.size = list.size,
          .samples = list.samples,
          .pixel_scale = list.pixel_scale,
          .background = {0, 0, 0, 0},
          .renderer = list.renderer,
          .view = list.screen.view,
          .lighting = list.screen.lighting,
          .draws = list.screen.draws};
}

}  // namespace pinhole
