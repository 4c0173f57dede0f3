#pragma once

#include <vector>

#include "raster/bin/bin_draw.hpp"

// A few objects can give gigabytes of marks. Such a frame is drawn in bands of rows, and the marks
// are made afresh for each.
namespace pinhole {

/// How many marks a frame may hold at once. It grows with the largest mesh that gives any, so that
/// one large mesh is not gone through many times.
std::size_t mark_budget(const DrawList& list, std::size_t least);

class MarkBands {
 public:
  /// Goes through all the marks of a settled frame, to see where they lie.
  MarkBands(Simd simd, const Frame& frame, std::size_t budget);

  /// From top to bottom, together the whole image.
  const std::vector<PixelRect>& bands() const { return bands_; }
  /// Makes all the marks of each draw that may touch the band.
  void make_marks(const PixelRect& band, const DrawMarkSink& take) const;

 private:
  Simd simd_;
  const Frame& frame_;
  std::vector<PixelRect> bands_;
  std::vector<PixelRect> reach_;  ///< The rows that each draw's marks may touch.
};

}  // namespace pinhole
