#pragma once

#include <memory>

#include "pinhole/passes.hpp"
#include "pinhole/simd.hpp"
#include "pipeline/draw_list.hpp"
#include "raster/probe.hpp"

namespace pinhole {

/// The pipeline renderer, for a list's `draws`. It keeps its working memory from frame to frame.
class Rasterizer {
 public:
  explicit Rasterizer(Simd simd);
  ~Rasterizer();

  /// `image` already has the list's size. Returns whether anything covered a sample.
  bool render(const DrawList& list, Image& image);
  /// Gives `passes` the list's size, and empties those that are not chosen.
  void render_passes(const DrawList& list, PassChoice choice, Passes& passes);
  /// About what the strokes and round points of the last frame took.
  std::size_t mark_bytes() const;

  /// All that covers each sample of a pixel, which must lie in the image.
  ProbedPixel probe(const DrawList& list, glm::ivec2 pixel);
  /// The front primitive of each sample in a part of the image: pixel by pixel, in rows.
  std::vector<SampleOwner> sample_owners(const DrawList& list, glm::ivec2 corner, Size size);

 private:
  struct Memory;

  Simd simd_;
  std::unique_ptr<Memory> memory_;
};

}  // namespace pinhole
