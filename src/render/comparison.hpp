#pragma once

#include <cstddef>

#include "pinhole/simd.hpp"
#include "pipeline/draw_list.hpp"

namespace pinhole {

/// How the two renderers differ on the same strokes and points. A pixel's difference is that of
/// its most different channel, premultiplied, in levels of 255.
struct RendererComparison {
  Image sheet;  ///< Three labelled panels: pipeline, canvas and difference.
  std::size_t pipeline_inked = 0;
  std::size_t canvas_inked = 0;
  std::size_t either_inked = 0;
  std::size_t differing = 0;
  double mean_difference = 0;  ///< Over the pixels that either inks.
  int largest_difference = 0;
};

/// The list's faces are neither painted nor hide anything. Throws Error if the sheet would be
/// larger than an image can be.
RendererComparison compare_renderers(DrawList list, Simd simd);

}  // namespace pinhole
