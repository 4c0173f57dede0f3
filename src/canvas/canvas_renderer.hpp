#pragma once

#include <deque>

#include "canvas/piece_bin.hpp"
#include "pinhole/image.hpp"
#include "pinhole/simd.hpp"
#include "pipeline/draw_list.hpp"

namespace pinhole {

/// Draws strokes and points as a browser's Canvas 2D does: in order, with no depth and no faces,
/// each as one shape with area-coverage anti-aliasing. It keeps its memory from frame to frame.
class CanvasRenderer {
 public:
  explicit CanvasRenderer(Simd simd) : simd_(simd) {}

  /// Paints every pixel of an image of the list's size. Returns whether anything was inked.
  bool render(const DrawList& list, Image& image);

 private:
  /// Returns whether there was room for all.
  bool gather_pieces(const DrawList& list, std::size_t room);

  Simd simd_;
  std::deque<PieceBin> bins_;  ///< One for each run of draws, in order.
};

}  // namespace pinhole
