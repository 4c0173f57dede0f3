#include "render/comparison.hpp"

#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "render/frame_renderer.hpp"
#include "render/lettering.hpp"

namespace pinhole {
namespace {

constexpr Color kSheet{0.87F, 0.87F, 0.87F, 1};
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

/// Three cells in a row, or in a column if a row would be too long. Each is a label over a panel.
struct Layout {
  explicit Layout(Size panel)
      : unit(1.5 * std::max(1, panel.width / 800)),
        margin(static_cast<int>(6 * unit)),
        label_height(static_cast<int>(kLetterHeight * unit) + margin) {
    constexpr int kLongestLabel = 20;
    const int label_width = static_cast<int>(kLongestLabel * kLetterPitch * unit);
    const glm::ivec2 cell(std::max(panel.width, label_width) + margin,
                          panel.height + label_height + margin);
    step = 3 * cell.x + margin <= kMaxImageSide ? glm::ivec2(cell.x, 0) : glm::ivec2(0, cell.y);
    size = {2 * step.x + cell.x + margin, 2 * step.y + cell.y + margin};
  }

  glm::ivec2 corner(int cell) const { return step * cell + margin; }

  double unit;  ///< Of the lettering, in pixels.
  int margin;
  int label_height;
  glm::ivec2 step{0};
  Size size;
};

void add_label(std::string_view text, Color color, glm::dvec2 corner, double unit, DrawList& list) {
  const auto mesh = std::make_shared<const Mesh>(lettering(text));
  list.owned.push_back(mesh);
  // With no camera, world space is clip space.
  const glm::dvec2 per_pixel(2.0 / list.size.width, -2.0 / list.size.height);
  glm::dmat4 world_from_mesh(1);
  world_from_mesh[0].x = unit * per_pixel.x;
  world_from_mesh[1].y = unit * per_pixel.y;
  world_from_mesh[3] = {corner * per_pixel + glm::dvec2(-1, 1), 0.5, 1};
  list.draws.push_back(
      {.mesh = mesh.get(),
       .world_from_mesh = world_from_mesh,
       .stroke = Stroke{.color = color, .cap = Cap::round, .join = Join::round, .width = unit}});
}

void draw_labels(const Layout& layout, int samples, FrameRenderer& renderer, Image& sheet) {
  DrawList list{.size = layout.size, .background = kSheet, .renderer = RendererKind::canvas};
  const std::string pipeline =
      fmt::format("PIPELINE, {} SAMPLE{}", samples, samples > 1 ? "S" : "");
  add_label(pipeline, kPipelineInk, layout.corner(0), layout.unit, list);
  add_label("CANVAS", kCanvasInk, layout.corner(1), layout.unit, list);
  add_label("DIFFERENCE", kBlack, layout.corner(2), layout.unit, list);
  renderer.render(list, sheet);
}

void paste(const Image& panel, glm::ivec2 corner, Image& sheet) {
  for (int y = 0; y < panel.height(); ++y) {
    std::ranges::copy(panel.row(y), sheet.row(corner.y + y).begin() + corner.x);
  }
}

}  // namespace

RendererComparison compare_renderers(DrawList list, Simd simd) {
  const Layout layout(list.size);
  if (std::max(layout.size.width, layout.size.height) > kMaxImageSide) {
    fail("three panels of {}x{} do not fit one image, which has at most {} pixels a side",
         list.size.width, list.size.height, kMaxImageSide);
  }
  for (Draw& draw : list.draws) {
    draw.fill = false;
    if (draw.stroke) draw.stroke->hidden = Hidden::by_painted_faces;
  }
  FrameRenderer renderer(simd);
  std::array<Image, 3> panels;
  list.renderer = RendererKind::pipeline;
  renderer.render(list, panels[0]);
  list.renderer = RendererKind::canvas;
  renderer.render(list, panels[1]);

  RendererComparison comparison;
  panels[2] = measure(panels[0], panels[1], to_rgba8(list.background), comparison);
  Image labels;
  draw_labels(layout, list.samples, renderer, labels);
  comparison.sheet.reshape(layout.size, panels[0].channels());
  paste(labels, {0, 0}, comparison.sheet);
  for (int cell = 0; cell < 3; ++cell) {
    paste(panels[cell], layout.corner(cell) + glm::ivec2(0, layout.label_height), comparison.sheet);
  }
  return comparison;
}

}  // namespace pinhole
