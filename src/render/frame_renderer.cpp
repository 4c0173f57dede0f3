#include "render/frame_renderer.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "canvas/canvas_renderer.hpp"
#include "raster/rasterizer.hpp"

namespace pinhole {

struct FrameRenderer::Stages {
  explicit Stages(Simd simd) : pipeline(simd), canvas(simd) {}

  Rasterizer pipeline;
  CanvasRenderer canvas;
};

FrameRenderer::FrameRenderer(Simd simd) : stages_(std::make_unique<Stages>(simd)) {
  if (std::ranges::count(usable_simd(), simd) == 0) {
    fail("the instruction set {} cannot be used on this machine", simd_name(simd));
  }
}

FrameRenderer::~FrameRenderer() = default;

FrameReport FrameRenderer::render(const DrawList& list, Image& image) {
  image.reshape(list.size, to_rgba8(list.background).a == 255 ? Channels::rgb : Channels::rgba);
  return {list.renderer == RendererKind::canvas ? stages_->canvas.render(list, image)
                                                : stages_->pipeline.render(list, image)};
}

}  // namespace pinhole
