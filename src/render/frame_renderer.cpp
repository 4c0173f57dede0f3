#include "render/frame_renderer.hpp"

#include <algorithm>
#include <optional>

#include "base/fail.hpp"
#include "canvas/canvas_renderer.hpp"
#include "image/overlay.hpp"
#include "pipeline/screen_layer.hpp"
#include "raster/rasterizer.hpp"
#include "text/text_painter.hpp"

namespace pinhole {

struct FrameRenderer::Stages {
  explicit Stages(Simd chosen) : simd(chosen), pipeline(chosen), canvas(chosen) {}

  Simd simd;
  Rasterizer pipeline;
  CanvasRenderer canvas;
  std::optional<TextPainter> text;  ///< Made for the first label, since it reads the font.
};

FrameRenderer::FrameRenderer(Simd simd) : stages_(std::make_unique<Stages>(simd)) {
  if (std::ranges::count(usable_simd(), simd) == 0) {
    fail("the instruction set {} cannot be used on this machine", simd_name(simd));
  }
}

FrameRenderer::~FrameRenderer() = default;

FrameReport FrameRenderer::render(const DrawList& list, Image& image) {
  image.reshape(list.size, to_rgba8(list.background).a == 255 ? Channels::rgb : Channels::rgba);
  FrameReport report{list.renderer == RendererKind::canvas ? stages_->canvas.render(list, image)
                                                           : stages_->pipeline.render(list, image)};
  Image layer;
  const auto lay_over = [&](const DrawList& picture, glm::ivec2 corner) {
    report.anything_visible |= render(picture, layer).anything_visible;
    overlay_image(layer, corner, stages_->simd, image);
  };
  for (const Panel& panel : list.panels) lay_over(panel.list, panel.corner);
  if (!list.screen.draws.empty()) lay_over(screen_picture(list), {0, 0});
  if (!list.labels.empty()) {
    TextPainter& text = stages_->text ? *stages_->text : stages_->text.emplace(stages_->simd);
    report.anything_visible |= text.paint(place_labels(list), image);
  }
  return report;
}

}  // namespace pinhole
