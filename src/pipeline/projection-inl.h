// The way of a vertex: transform, divide by w, map to the screen. T is a float, a double or a
// vector of floats. Plain code includes this too and calls it as `HWY_NAMESPACE::transform`.

#if defined(PINHOLE_PIPELINE_PROJECTION_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_PIPELINE_PROJECTION_INL_H
#undef PINHOLE_PIPELINE_PROJECTION_INL_H
#else
#define PINHOLE_PIPELINE_PROJECTION_INL_H
#endif

#include <type_traits>

#include "pipeline/clip_matrix.hpp"
#include "simd/splat-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

/// Normalised device coordinates: x and y from −1 to 1 with +y up, depth from 0 (far) to 1.
template <class T>
struct Ndc {
  T x, y, depth, inverse_w;
};

/// Pixels from the top left corner, +y down. Pixel centres lie at +0.5.
template <class T>
struct Screen {
  T x, y;
};

template <class T>
HWY_INLINE T apply_row(const std::array<float, 4>& row, T x, T y, T z) {
  return (splat<T>(row[0]) * x + splat<T>(row[1]) * y) + (splat<T>(row[2]) * z + splat<T>(row[3]));
}

template <class T>
HWY_INLINE ClipPoint<T> transform(const ClipRows<float>& clip_from_mesh, T x, T y, T z) {
  return {apply_row(clip_from_mesh.x, x, y, z), apply_row(clip_from_mesh.y, x, y, z),
          apply_row(clip_from_mesh.depth, x, y, z), apply_row(clip_from_mesh.w, x, y, z)};
}

/// Between the far plane and the near one. A bool, or a mask for a vector.
template <class T>
HWY_INLINE auto is_in_depth(const ClipPoint<T>& clip) {
  if constexpr (std::is_floating_point_v<T>) {
    return clip.depth >= 0 && clip.depth <= clip.w;
  } else {
    return And(clip.depth >= splat<T>(0), clip.depth <= clip.w);
  }
}

template <class T>
HWY_INLINE Ndc<T> divide_by_w(const ClipPoint<T>& clip) {
  const T inverse_w = splat<T>(1) / clip.w;
  return {clip.x * inverse_w, clip.y * inverse_w, clip.depth * inverse_w, inverse_w};
}

/// X = (x + 1) / 2 · width and Y = (1 − y) / 2 · height: this is the y-flip.
template <class T>
HWY_INLINE Screen<T> map_to_screen(const Ndc<T>& ndc, Size size) {
  const T half_width = splat<T>(0.5F * static_cast<float>(size.width));
  const T half_height = splat<T>(0.5F * static_cast<float>(size.height));
  return {half_width + ndc.x * half_width, half_height - ndc.y * half_height};
}

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
