#pragma once

#include "raster/resolve/resolve_linear.hpp"
#include "raster/resolve/resolve_tile.hpp"
#include "raster/targets/render_target.hpp"

namespace pinhole {

/// The picture itself.
class ColorTarget : public RenderTarget {
 public:
  ColorTarget(Simd simd, const Frame& frame, Image& image)
      : simd_(simd), frame_(frame), backdrop_(frame), image_(image) {}

  bool take_empty(const PixelRect& rect) const override {
    if (backdrop_.varies()) return false;
    clear_rect(simd_, rect, frame_.background, image_);
    return true;
  }
  void take(Tile& tile) const override {
    if (!frame_.is_linear) return resolve_tile(simd_, frame_, tile, image_);
    resolve_linear(simd_, frame_, backdrop_, tile, {.image = &image_});
  }

 private:
  Simd simd_;
  const Frame& frame_;
  FrameBackdrop backdrop_;
  Image& image_;
};

/// The light behind the first glass that bends it, before tone mapping.
class BehindGlassTarget : public RenderTarget {
 public:
  BehindGlassTarget(Simd simd, const Frame& frame, FloatImage& physical, FloatImage& plain)
      : simd_(simd), frame_(frame), backdrop_(frame), output_{nullptr, &physical, &plain} {}

  bool take_empty(const PixelRect& /*rect*/) const override { return false; }
  void take(Tile& tile) const override { resolve_linear(simd_, frame_, backdrop_, tile, output_); }

 private:
  Simd simd_;
  const Frame& frame_;
  FrameBackdrop backdrop_;
  LinearOutput output_;
};

}  // namespace pinhole
