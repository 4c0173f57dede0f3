#pragma once

#include <memory>

#include "pinhole/image.hpp"
#include "pinhole/simd.hpp"
#include "pipeline/draw_list.hpp"

namespace pinhole {

struct FrameReport {
  bool anything_visible = false;  ///< Whether any face, stroke, point or label showed.
};

/// Turns draw lists into images on the current arena's threads, one at a time. It keeps its
/// working memory from frame to frame; use one for each frame in flight.
class FrameRenderer {
 public:
  explicit FrameRenderer(Simd simd = best_simd());
  ~FrameRenderer();

  /// Reshapes `image` to the list's size, as RGBA if the background is not opaque.
  FrameReport render(const DrawList& list, Image& image);

 private:
  struct Stages;
  std::unique_ptr<Stages> stages_;
};

}  // namespace pinhole
