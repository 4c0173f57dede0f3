// Lets one function serve a float, a double and a vector of floats.

#if defined(PINHOLE_SIMD_SPLAT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_SIMD_SPLAT_INL_H
#undef PINHOLE_SIMD_SPLAT_INL_H
#else
#define PINHOLE_SIMD_SPLAT_INL_H
#endif

#include "simd/kernels.hpp"

#include <hwy/highway.h>

#include <array>
#include <type_traits>

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

template <class T>
HWY_INLINE T splat(float value) {
  if constexpr (std::is_floating_point_v<T>) {
    return value;
  } else {
    return hwy::HWY_NAMESPACE::Set(hwy::HWY_NAMESPACE::DFromV<T>(), value);
  }
}

/// The coefficients start with the lowest power.
template <class T, std::size_t Terms>
HWY_INLINE T polynomial(const std::array<float, Terms>& coefficients, T x) {
  T sum = splat<T>(coefficients[Terms - 1]);
  for (std::size_t power = Terms - 1; power > 0; --power) {
    sum = sum * x + splat<T>(coefficients[power - 1]);
  }
  return sum;
}

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
