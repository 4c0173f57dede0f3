#include "render/comparison.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.hpp"
#include "pinhole/sheet.hpp"
#include "render/frame_renderer.hpp"

namespace pinhole {
namespace {

constexpr Color kPipelineInk{0.8F, 0.1F, 0.1F, 1};
constexpr Color kCanvasInk{0.1F, 0.3F, 0.8F, 1};

int difference(Rgba8 first, Rgba8 second) {
  const auto of = [&](std::uint8_t Rgba8::*channel) {
    return (std::abs(first.*channel * first.a - second.*channel * second.a) + 127) / 255;
  };
  return std::max({of(&Rgba8::r), of(&Rgba8::g), of(&Rgba8::b), std::abs(first.a - second.a)});
}

/// Fills in the figures. The picture takes the colour of the renderer that laid more ink.
Image measure(const Image& pipeline, const Image& canvas, Rgba8 background,
              RendererComparison& figures) {
  Image picture(pipeline.size(), Channels::rgb, to_rgba8(kWhite));
  std::size_t sum = 0;
  for (std::size_t k = 0; k < picture.pixels().size(); ++k) {
    const int pipeline_ink = difference(pipeline.pixels()[k], background);
    const int canvas_ink = difference(canvas.pixels()[k], background);
    figures.pipeline_inked += pipeline_ink > 0 ? 1 : 0;
    figures.canvas_inked += canvas_ink > 0 ? 1 : 0;
    figures.either_inked += pipeline_ink + canvas_ink > 0 ? 1 : 0;
    const int levels = difference(pipeline.pixels()[k], canvas.pixels()[k]);
    if (levels == 0) continue;
    ++figures.differing;
    sum += levels;
    figures.largest_difference = std::max(figures.largest_difference, levels);
    // The root brings out small differences; 64 levels reach full strength.
    const float strength = std::min(1.0F, std::sqrt(static_cast<float>(levels) / 64));
    const Color ink = pipeline_ink > canvas_ink ? kPipelineInk : kCanvasInk;
    const auto fade = [&](float channel) { return 1 + (channel - 1) * strength; };
    picture.pixels()[k] = to_rgba8({fade(ink.r), fade(ink.g), fade(ink.b), 1});
  }
  figures.mean_difference = static_cast<double>(sum) /
                            static_cast<double>(std::max<std::size_t>(figures.either_inked, 1));
  return picture;
}

/// Three cells in a row, or in a column if a row would be too long.
SheetOptions sheet_options(Size panel) {
  const int unit = std::max(1, panel.width / 800);
  const bool fits_a_row = 3 * panel.width + 36 * unit <= kMaxImageSide;
  return {.columns = fits_a_row ? 3 : 1, .least_column_width = 210};
}

void keep_only_lines(std::vector<Draw>& draws) {
  for (Draw& draw : draws) {
    draw.fill = false;
    if (draw.stroke) draw.stroke->hidden = Hidden::by_painted_faces;
  }
}

void prepare(DrawList& list, RendererKind renderer) {
  list.renderer = renderer;
  list.labels.clear();
  keep_only_lines(list.draws);
  keep_only_lines(list.screen.draws);
  for (Panel& panel : list.panels) prepare(panel.list, renderer);
}

}  // namespace

RendererComparison compare_renderers(DrawList list, Simd simd) {
  const SheetOptions options = sheet_options(list.size);
  // A sheet that is too large is refused before anything is drawn.
  lay_out_sheet(std::array{list.size, list.size, list.size}, options);

  std::array<SheetCell, 3> cells{
      {{{}, "Pipeline, " + counted(list.samples, "sample"), kPipelineInk},
       {{}, "Canvas", kCanvasInk},
       {{}, "Difference"}}};
  FrameRenderer renderer(simd);
  prepare(list, RendererKind::pipeline);
  renderer.render(list, cells[0].image);
  prepare(list, RendererKind::canvas);
  renderer.render(list, cells[1].image);

  RendererComparison comparison;
  cells[2].image = measure(cells[0].image, cells[1].image, to_rgba8(list.background), comparison);
  comparison.sheet = draw_sheet(cells, options);
  return comparison;
}

}  // namespace pinhole
