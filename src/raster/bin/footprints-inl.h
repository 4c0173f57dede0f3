// From bounds on the screen to the pixels that they may touch.

#if defined(PINHOLE_RASTER_BIN_FOOTPRINTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_RASTER_BIN_FOOTPRINTS_INL_H
#undef PINHOLE_RASTER_BIN_FOOTPRINTS_INL_H
#else
#define PINHOLE_RASTER_BIN_FOOTPRINTS_INL_H
#endif

#include "pinhole/image.hpp"
#include "raster/sample_grid.hpp"
#include "simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

/// Bounds on something on the screen.
struct ScreenBounds {
  Floats left, top, right, bottom, nearest;
};

/// Rectangles of the image's pixels and nearest depths, to be read one lane at a time.
struct Footprints {
  /// `margin` is in pixels.
  HWY_INLINE Footprints(const ScreenBounds& bounds, float margin, Size size) {
    constexpr float kSnapSlack = 1.0F / 64;
    const Floats wider = floats(margin + kSnapSlack);
    const auto width = static_cast<float>(size.width);
    const auto height = static_cast<float>(size.height);
    left.set(hn::ConvertTo(kInts, clamp(bounds.left - wider, 0, width)));
    top.set(hn::ConvertTo(kInts, clamp(bounds.top - wider, 0, height)));
    right.set(hn::ConvertTo(kInts, clamp(bounds.right + wider + floats(1), 0, width)) - ints(1));
    bottom.set(hn::ConvertTo(kInts, clamp(bounds.bottom + wider + floats(1), 0, height)) - ints(1));
    nearest.set(bounds.nearest);
  }

  HWY_INLINE PixelRect rect(int lane) const {
    return PixelRect::of(left[lane], top[lane], right[lane], bottom[lane]);
  }

  Lanes<std::int32_t> left, top, right, bottom;
  Lanes<float> nearest;
};

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
