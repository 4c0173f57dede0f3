// Elementary functions to about five digits. They use only the operations that IEEE 754 rounds
// exactly, so every machine gives the same bits.

#if defined(PINHOLE_SIMD_MATH_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_SIMD_MATH_INL_H
#undef PINHOLE_SIMD_MATH_INL_H
#else
#define PINHOLE_SIMD_MATH_INL_H
#endif

#include <numbers>

#include "simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

inline constexpr float kPi = std::numbers::pi_v<float>;

HWY_INLINE Floats square(Floats x) {
  return x * x;
}
/// To 0 to 1. NaN gives 0.
HWY_INLINE Floats saturate(Floats x) {
  return clamp(x, 0, 1);
}
/// ±1.
HWY_INLINE Floats sign_of(Floats x) {
  return select(where(x < floats(0)), floats(-1), floats(1));
}

/// 2ˣ. The exponent is held within ±60, which keeps products clear of denormals.
HWY_INLINE Floats power_of_two(Floats x) {
  constexpr std::array<float, 6> kTaylor{1,           0.69314718F,  0.24022651F,
                                         0.05550411F, 0.009618129F, 0.001333356F};
  x = clamp(x, -60, 60);
  const Ints whole = round_to_ints(x);
  return polynomial(kTaylor, x - to_floats(whole)) *
         bits_as_floats(hn::ShiftLeft<23>(whole + ints(127)));
}

/// Of a number above 0: its exponent, and the series of artanh for a mantissa from √½ to √2.
HWY_INLINE Floats binary_logarithm(Floats x) {
  constexpr std::array<float, 3> kSeries{2.8853901F, 0.9617967F, 0.5770780F};
  const Ints exponent = hn::ShiftRight<23>(bits_of(x) - bits_of(floats(0.70710678F)));
  const Floats mantissa = bits_as_floats(bits_of(x) - hn::ShiftLeft<23>(exponent));
  const Floats ratio = (mantissa - floats(1)) / (mantissa + floats(1));
  return to_floats(exponent) + ratio * polynomial(kSeries, square(ratio));
}

/// The cosine of an angle in whole turns, of which there may be a million.
HWY_INLINE Floats cosine_of_turns(Floats turns) {
  constexpr std::array<float, 5> kSine{1, -1.0F / 6, 1.0F / 120, -1.0F / 5040, 1.0F / 362880};
  turns = clamp(turns, -1e6F, 1e6F);
  const Floats away = hn::Abs(turns - to_floats(round_to_ints(turns)));
  const Floats angle = (floats(0.25F) - away) * floats(2 * kPi);
  return angle * polynomial(kSine, square(angle));
}

/// atan2 in whole turns, from −½ to ½.
HWY_INLINE Floats turns_to(Floats y, Floats x) {
  // Abramowitz and Stegun 4.4.49, for ratios from 0 to 1.
  constexpr std::array<float, 5> kArctangent{0.999866F, -0.3302995F, 0.180141F, -0.085133F,
                                             0.0208351F};
  const Mask is_steep = where(hn::Abs(y) > hn::Abs(x));
  const Floats ratio = select(is_steep, hn::Abs(x), hn::Abs(y)) /
                       at_least(select(is_steep, hn::Abs(y), hn::Abs(x)), 1e-30F);
  Floats turns = ratio * polynomial(kArctangent, square(ratio)) * floats(0.5F / kPi);
  turns = select(is_steep, floats(0.25F) - turns, turns);
  turns = select(where(x < floats(0)), floats(0.5F) - turns, turns);
  return turns * sign_of(y);
}

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
