#include <algorithm>

#include "base/fail.hpp"
#include "render/frame_passes.hpp"

namespace pinhole {
namespace {

/// Like the colour, a panel's passes replace what is under them where it has anything to show.
void paste(const Passes& panel, glm::ivec2 corner, bool is_opaque, Passes& passes) {
  const int right = std::min(corner.x + panel.size.width, passes.size.width);
  const int bottom = std::min(corner.y + panel.size.height, passes.size.height);
  for (int y = std::max(corner.y, 0); y < bottom; ++y) {
    for (int x = std::max(corner.x, 0); x < right; ++x) {
      const std::size_t from = std::size_t{1} * (y - corner.y) * panel.size.width + (x - corner.x);
      const std::size_t to = std::size_t{1} * y * passes.size.width + x;
      if (!is_opaque && panel.id[from] == 0 && panel.depth[from] == 0) continue;
      if (!passes.depth.empty()) passes.depth[to] = panel.depth[from];
      if (!passes.normal.empty()) passes.normal[to] = panel.normal[from];
      if (!passes.id.empty()) passes.id[to] = panel.id[from];
    }
  }
}

}  // namespace

void draw_passes(Rasterizer& rasterizer, const DrawList& list, PassChoice choice, Passes& passes) {
  if (list.renderer == RendererKind::canvas && !list.draws.empty()) {
    fail("the canvas renderer has no depths, normals or ids: passes need the pipeline renderer");
  }
  rasterizer.render_passes(list, choice, passes);
  Passes part;
  for (const Panel& panel : list.panels) {
    draw_passes(rasterizer, panel.list, {.depth = true, .normal = choice.normal, .id = true}, part);
    paste(part, panel.corner, to_rgba8(panel.list.background).a == 255, passes);
  }
}

}  // namespace pinhole
