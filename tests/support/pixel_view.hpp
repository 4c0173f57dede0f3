#pragma once

#include <utility>

#include "core/draw_list.hpp"

namespace pinhole::test {

/// An empty list in which a unit is a pixel, +y is down and depth is not clipped.
inline DrawList pixel_list(Size size) {
  DrawList list;
  list.size = size;
  list.view.clips_depth = false;
  list.view.clip_from_view = {{2.0 / size.width, 0, 0, 0},
                              {0, -2.0 / size.height, 0, 0},
                              {0, 0, 0x1p-12, 0},
                              {-1, 1, 0.5, 1}};
  return list;
}

/// Adds an unfilled, stroked mesh that the list owns.
inline Draw& add_stroked(DrawList& list, MeshData data, Stroke stroke) {
  const auto mesh = std::make_shared<const Mesh>(std::move(data));
  list.owned.push_back(mesh);
  return list.draws.emplace_back(
      Draw{.mesh = mesh.get(), .fill = false, .stroke = std::move(stroke)});
}

}  // namespace pinhole::test
