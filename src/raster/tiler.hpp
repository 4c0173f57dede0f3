#pragma once

#include <memory>

#include "pinhole/passes.hpp"
#include "pinhole/simd.hpp"
#include "raster/frame.hpp"
#include "raster/targets/render_target.hpp"

namespace pinhole {

/// The two halves of the pipeline: geometry into bins, and bins into pixels. It keeps its working
/// memory from frame to frame.
class Tiler {
 public:
  /// A frame with many more than `most_marks` is drawn in bands.
  explicit Tiler(Simd simd, std::size_t most_marks = 1 << 21);
  ~Tiler();

  /// Culls and clips each draw's primitives, and sorts them by where they may appear.
  Frame& bin(const DrawList& list, Purpose purpose, const ShadowViews* shadows = nullptr);
  /// Covers and depth-tests the bins that touch `area`, one thread to each, and hands their tiles
  /// to the target. Returns whether anything covered a sample.
  bool paint(const RenderTarget& target, const PixelRect& area);
  bool paint(const RenderTarget& target);

  /// Both, for Purpose::passes or Purpose::depth.
  const Frame& draw_passes(const DrawList& list, Purpose purpose, PassChoice choice,
                           Passes& passes);

  /// About what the marks of the last frame took at once.
  std::size_t mark_bytes() const;

 private:
  struct Memory;

  bool paint_band(const RenderTarget& target, const PixelRect& band, const PixelRect& area);

  Simd simd_;
  std::size_t most_marks_;
  std::unique_ptr<Memory> memory_;
};

}  // namespace pinhole
