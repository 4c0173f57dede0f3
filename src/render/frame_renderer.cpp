#include "render/frame_renderer.hpp"

#include <algorithm>
#include <optional>

#include "base/fail.hpp"
#include "canvas/canvas_renderer.hpp"
#include "image/overlay.hpp"
#include "pipeline/screen_layer.hpp"
#include "raster/rasterizer.hpp"
#include "render/frame_passes.hpp"
#include "text/text_painter.hpp"

namespace pinhole {
namespace {

bool holds(Size size, glm::ivec2 pixel) {
  return pixel.x >= 0 && pixel.y >= 0 && pixel.x < size.width && pixel.y < size.height;
}

}  // namespace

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
  report.mark_bytes = stages_->pipeline.mark_bytes();
  Image layer;
  const auto lay_over = [&](const DrawList& picture, glm::ivec2 corner) {
    const FrameReport part = render(picture, layer);
    report.anything_visible |= part.anything_visible;
    report.mark_bytes = std::max(report.mark_bytes, part.mark_bytes);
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

FrameReport FrameRenderer::render(const DrawList& list, Image& image, PassChoice choice,
                                  Passes& passes) {
  if (choice.any()) {
    draw_passes(stages_->pipeline, list, choice, passes);
  } else {
    passes = {list.size};
  }
  return render(list, image);
}

FrameProbe FrameRenderer::probe(const DrawList& list, glm::ivec2 pixel) {
  if (!holds(list.size, pixel)) {
    fail("pixel {},{} lies outside the {}x{} image", pixel.x, pixel.y, list.size.width,
         list.size.height);
  }
  FrameProbe found = probe_pictures(list, pixel);
  Image image;
  render(list, image);
  found.color = image.at(pixel.x, pixel.y);
  return found;
}

FrameProbe FrameRenderer::probe_pictures(const DrawList& list, glm::ivec2 pixel) {
  const auto shows_at = [&](const DrawList& picture, glm::ivec2 at) {
    if (!holds(picture.size, at)) return false;
    Image image;
    render(picture, image);
    return image.at(at.x, at.y).a != 0;
  };
  const auto panel = std::find_if(list.panels.rbegin(), list.panels.rend(), [&](const Panel& one) {
    return shows_at(one.list, pixel - one.corner);
  });
  FrameProbe found{&list, glm::ivec2(0)};
  if (panel != list.panels.rend()) {
    found = probe_pictures(panel->list, pixel - panel->corner);
    found.corner += panel->corner;
  } else if (list.renderer == RendererKind::canvas) {
    fail("the canvas renderer has no samples to probe: that needs the pipeline renderer");
  } else {
    found.pixel = stages_->pipeline.probe(list, pixel);
  }

  DrawList top = screen_picture(list);
  found.under_screen_layer |= !top.draws.empty() && shows_at(top, pixel);
  top.draws.clear();
  top.view = list.view;
  top.screen.view = list.screen.view;
  top.labels = list.labels;
  found.under_label |= !top.labels.empty() && shows_at(top, pixel);
  return found;
}

}  // namespace pinhole
