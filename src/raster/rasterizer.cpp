#include "raster/rasterizer.hpp"

#include "raster/shadows/shadows.hpp"
#include "raster/targets/color_target.hpp"
#include "raster/targets/probe_target.hpp"
#include "raster/textures.hpp"
#include "raster/tiler.hpp"

namespace pinhole {
namespace {

LightLevels blurred_levels(FloatImage image) {
  LightLevels levels;
  levels.texels.reserve(image.size.area() * 3 / 2);
  levels.add(image, Sides::clamp);
  while (image.size.area() > 1) {
    image = halved_smoothly(image, Sides::clamp);
    levels.add(image, Sides::clamp);
  }
  return levels;
}

}  // namespace

struct Rasterizer::Memory {
  explicit Memory(Simd simd) : tiler(simd), shadows(simd) {}

  Tiler tiler;
  Shadows shadows;
  const ShadowViews* shadow_views = nullptr;
  BehindGlass behind_glass;
};

Rasterizer::Rasterizer(Simd simd) : simd_(simd), memory_(std::make_unique<Memory>(simd)) {}

Rasterizer::~Rasterizer() = default;

bool Rasterizer::render(const DrawList& list, Image& image) {
  Tiler& tiler = memory_->tiler;
  prepare_textures(list, [&] { memory_->shadow_views = memory_->shadows.cast(list, tiler); });
  Frame& frame = tiler.bin(list, Purpose::color, memory_->shadow_views);
  if (frame.any_bends_light) {
    FloatImage physical(list.size);
    FloatImage plain(list.size);
    tiler.paint(BehindGlassTarget(simd_, frame, physical, plain));
    memory_->behind_glass = {blurred_levels(std::move(physical)), blurred_levels(std::move(plain))};
    frame.behind_glass = &memory_->behind_glass;
  }
  return tiler.paint(ColorTarget(simd_, frame, image));
}

void Rasterizer::render_passes(const DrawList& list, PassChoice choice, Passes& passes) {
  memory_->tiler.draw_passes(list, Purpose::passes, choice, passes);
}

std::size_t Rasterizer::mark_bytes() const {
  return memory_->tiler.mark_bytes();
}

ProbedPixel Rasterizer::probe(const DrawList& list, glm::ivec2 pixel) {
  Tiler& tiler = memory_->tiler;
  Image image(list.size, Channels::rgba);
  render(list, image);
  ProbedPixel probed{image.at(pixel.x, pixel.y)};

  // What shows is found by drawing as usual, and what lost by drawing so that nothing hides.
  const PixelRect area = PixelRect::of(pixel.x, pixel.y, pixel.x, pixel.y);
  std::vector<std::vector<ProbedFragment>> shown(list.samples);
  tiler.paint(ProbeTarget(simd_, tiler.bin(list, Purpose::color), area, shown), area);
  Frame& frame = tiler.bin(list, Purpose::probe, memory_->shadow_views);
  if (frame.any_bends_light) frame.behind_glass = &memory_->behind_glass;
  std::vector<std::vector<ProbedFragment>> all(list.samples);
  tiler.paint(ProbeTarget(simd_, frame, area, all, &image), area);
  for (int sample = 0; sample < list.samples; ++sample) {
    probed.samples.push_back(
        {sample_position(frame.grid, pixel, sample), shown_first(all[sample], shown[sample])});
  }
  return probed;
}

std::vector<SampleOwner> Rasterizer::sample_owners(const DrawList& list, glm::ivec2 corner,
                                                   Size size) {
  const PixelRect area =
      PixelRect::of(corner.x, corner.y, corner.x + size.width - 1, corner.y + size.height - 1);
  std::vector<std::vector<ProbedFragment>> shown(size.area() * list.samples);
  const Frame& frame = memory_->tiler.bin(list, Purpose::color);
  memory_->tiler.paint(ProbeTarget(simd_, frame, area, shown), area);
  std::vector<SampleOwner> owners(shown.size());
  for (int k = 0; k < std::ssize(owners); ++k) {
    const int pixel = k / list.samples;
    owners[k].position = sample_position(
        frame.grid, corner + glm::ivec2(pixel % size.width, pixel / size.width), k % list.samples);
    if (!shown[k].empty()) owners[k].primitive = shown[k].front().primitive;
  }
  return owners;
}

}  // namespace pinhole
