#pragma once

#include <span>
#include <vector>

#include "pinhole/simd.hpp"
#include "raster/bin/bins.hpp"
#include "raster/frame.hpp"
#include "raster/targets/render_target.hpp"

namespace pinhole {

/// One thread's means of turning a bin into pixels.
class BinPainter {
 public:
  /// Paints some or all rows of a bin from every thread's share of it. Returns whether anything
  /// covered a sample.
  bool paint(Simd simd, const Frame& frame, std::span<const Bins* const> shares, int bin,
             const PixelRect& rect, const RenderTarget& target);

 private:
  struct Job;

  void collect(const Frame& frame, std::span<const Bins* const> shares, int bin);
  void paint_area(const Job& job, const PixelRect& rect, std::span<const Run> runs);
  void paint_halves(const Job& job, const PixelRect& rect, std::span<const Run> runs);

  Buffer<Run> unsorted_;
  Buffer<Run> runs_;
  std::vector<std::span<const Mark>> opaque_marks_;
  std::vector<Mark> translucent_marks_;
  Buffer<Tile> tile_;  ///< One, from the first use on.
  bool anything_visible_ = false;
};

}  // namespace pinhole
