// The rectangle that a straight piece of a stroke covers. T is a double or a vector of floats.

#if defined(PINHOLE_STROKES_RECTANGLE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_STROKES_RECTANGLE_INL_H
#undef PINHOLE_STROKES_RECTANGLE_INL_H
#else
#define PINHOLE_STROKES_RECTANGLE_INL_H
#endif

#include <algorithm>
#include <array>
#include <cmath>

#include "pipeline/projection-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

/// The way from one end of a segment to the other.
template <class T>
struct Heading {
  T length;
  Screen<T> along;  ///< Unit length.
  T depth_per_pixel;
  T nearest_depth;
};

template <class T>
HWY_INLINE Heading<T> heading(const Screen<T>& from, T from_depth, const Screen<T>& to,
                              T to_depth) {
  const T run = to.x - from.x;
  const T rise = to.y - from.y;
  T length = run * run + rise * rise;
  T nearest_depth;
  if constexpr (std::is_floating_point_v<T>) {
    length = std::sqrt(length);
    nearest_depth = std::max(from_depth, to_depth);
  } else {
    length = Sqrt(length);
    nearest_depth = Max(from_depth, to_depth);
  }
  return {length, {run / length, rise / length}, (to_depth - from_depth) / length, nearest_depth};
}

template <class T>
struct Rectangle {
  std::array<Screen<T>, 4> corners;  ///< The first and the last lie beside the start.
  Screen<T> depth_per_pixel;         ///< Depth changes along the stroke, never across it.
};

template <class T>
HWY_INLINE Rectangle<T> widen(const Screen<T>& start, const Screen<T>& stop, const Screen<T>& along,
                              T depth_per_pixel, T radius) {
  const T left = along.y * radius;
  const T down = along.x * radius;
  return {{{{start.x - left, start.y + down},
            {stop.x - left, stop.y + down},
            {stop.x + left, stop.y - down},
            {start.x + left, start.y - down}}},
          {along.x * depth_per_pixel, along.y * depth_per_pixel}};
}

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
