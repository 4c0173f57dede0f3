#pragma once

#include <memory>

#include "pinhole/image.hpp"
#include "pinhole/passes.hpp"
#include "pinhole/simd.hpp"
#include "pipeline/draw_list.hpp"
#include "raster/probe.hpp"

namespace pinhole {

struct FrameReport {
  bool anything_visible = false;  ///< Whether any face, stroke, point or label showed.
  std::size_t mark_bytes = 0;     ///< About what its strokes took while it was drawn.
};

/// One pixel of a frame, explained by the topmost picture that has anything there.
struct FrameProbe {
  const DrawList* list;  ///< The frame's or a panel's. Primitives are of its draws.
  glm::ivec2 corner;     ///< Of that list in the frame. Samples' positions count from there.
  ProbedPixel pixel;     ///< Its `color` is that list's own, under anything that lies over it.
  Rgba8 color;           ///< In the finished frame.
  bool under_screen_layer = false;
  bool under_label = false;
};

/// Turns draw lists into images on the current arena's threads, one at a time. It keeps its
/// working memory from frame to frame; use one for each frame in flight.
class FrameRenderer {
 public:
  explicit FrameRenderer(Simd simd = best_simd());
  ~FrameRenderer();

  /// Reshapes `image` to the list's size, as RGBA if the background is not opaque.
  FrameReport render(const DrawList& list, Image& image);
  /// The passes hold the draws and the panels, but neither the screen layer nor labels. Throws
  /// Error if any is chosen for the canvas renderer.
  FrameReport render(const DrawList& list, Image& image, PassChoice choice, Passes& passes);

  /// Throws Error if the pixel lies outside the frame, or is the canvas renderer's.
  FrameProbe probe(const DrawList& list, glm::ivec2 pixel);

 private:
  struct Stages;

  FrameProbe probe_pictures(const DrawList& list, glm::ivec2 pixel);

  std::unique_ptr<Stages> stages_;
};

}  // namespace pinhole
