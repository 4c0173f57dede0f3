#pragma once

#include <span>

#include "pinhole/simd.hpp"
#include "raster/frame.hpp"
#include "raster/probe.hpp"
#include "raster/targets/render_target.hpp"

namespace pinhole {

/// Lists the fragments that tiles hold at each sample of an area, pixel by pixel in rows.
class ProbeTarget : public RenderTarget {
 public:
  /// With `scratch`, an image of the frame's size, the area is one pixel and its fragments get
  /// their colours.
  ProbeTarget(Simd simd, const Frame& frame, const PixelRect& area,
              std::span<std::vector<ProbedFragment>> samples, Image* scratch = nullptr);

  bool take_empty(const PixelRect& /*rect*/) const override { return true; }
  void take(Tile& tile) const override;
  bool takes_early() const override { return false; }

 private:
  ProbedFragment describe(Order order, float depth, glm::dvec2 position) const;
  Rgba8 color_of(RecordId record, Tile& tile) const;

  Simd simd_;
  const Frame& frame_;
  PixelRect area_;
  std::span<std::vector<ProbedFragment>> samples_;
  Image* scratch_;
  glm::dmat4 light_from_screen_;
};

glm::dvec2 sample_position(const SampleGrid& grid, glm::ivec2 pixel, int sample);

/// `all`, with those among `shown` marked and moved to the front.
std::vector<ProbedFragment> shown_first(std::vector<ProbedFragment> all,
                                        std::span<const ProbedFragment> shown);

}  // namespace pinhole
