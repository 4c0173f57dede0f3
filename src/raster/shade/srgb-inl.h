// Between sRGB and linear light, for floats and for vectors of them.

#if defined(PINHOLE_RASTER_SHADE_SRGB_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_RASTER_SHADE_SRGB_INL_H
#undef PINHOLE_RASTER_SHADE_SRGB_INL_H
#else
#define PINHOLE_RASTER_SHADE_SRGB_INL_H
#endif

#include <array>

#include "simd/splat-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

// Polynomials for the curved part of sRGB, lowest power first, fitted for the least greatest
// error. They need no libm, and each is within 0.09 of a level of 255.

/// Linear light from an encoded value between 0.04045 and 1.
inline constexpr std::array<float, 5> kDecodeSrgb{0.0010462369F, 0.02840491F, 0.56036785F,
                                                  0.5265183F, -0.1167946F};
/// A level of 255 from the square root of linear light between 0.0031308 and 1.
inline constexpr std::array<float, 6> kEncodeSrgb{-10.22838F, 387.08389F,  -357.72853F,
                                                  518.11388F, -414.08882F, 131.93042F};

/// From 0 to 1.
template <class T>
HWY_INLINE T decode_srgb(T encoded) {
  const auto is_dark = encoded < splat<T>(0.04045F);
  const T straight = encoded * splat<T>(1 / 12.92F);
  const T curved = polynomial(kDecodeSrgb, encoded);
  if constexpr (std::is_floating_point_v<T>) {
    return is_dark ? straight : curved;
  } else {
    return IfThenElse(is_dark, straight, curved);
  }
}

/// From linear light between 0 and 1, and its square root, to a level of 255.
template <class Vector>
HWY_INLINE Vector encode_srgb(Vector linear, Vector root) {
  return IfThenElse(linear < splat<Vector>(0.0031308F), linear * splat<Vector>(12.92F * 255),
                    polynomial(kEncodeSrgb, root));
}
template <class Vector>
HWY_INLINE Vector encode_srgb(Vector linear) {
  return encode_srgb(linear, Sqrt(linear));
}

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
