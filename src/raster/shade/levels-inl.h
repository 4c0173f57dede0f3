// Filters images of floats, one point a lane.

#if defined(PINHOLE_RASTER_SHADE_LEVELS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_RASTER_SHADE_LEVELS_INL_H
#undef PINHOLE_RASTER_SHADE_LEVELS_INL_H
#else
#define PINHOLE_RASTER_SHADE_LEVELS_INL_H
#endif

#include "light/light_levels.hpp"
#include "simd/math-inl.h"
#include "simd/vec3-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

/// Between the four texels round (x, y), which count from the centre of `first` and are not
/// negative. A texel of three floats gives nonsense in w.
template <class Texel>
HWY_INLINE Vec4s bilinear(const Texel* texels, Ints first, Ints stride, Floats x, Floats y) {
  const Ints left = hn::ConvertTo(kInts, x);
  const Ints top = hn::ConvertTo(kInts, y);
  const Floats rightward = x - to_floats(left);
  Lanes<std::int32_t> upper, lower;
  upper.set(first + top * stride + left);
  lower.set(upper.get() + stride);
  return lerp(lerp(gather_vec4s(texels, upper.values.data()),
                   gather_vec4s(texels + 1, upper.values.data()), rightward),
              lerp(gather_vec4s(texels, lower.values.data()),
                   gather_vec4s(texels + 1, lower.values.data()), rightward),
              y - to_floats(top));
}

/// u and v run from 0 to 1 over the image.
HWY_NOINLINE inline Vec4s sample_level(const LightLevels& levels, Ints level, Floats u, Floats v) {
  const Ints width = look_up(levels.widths, level);
  const Ints height = look_up(levels.heights, level);
  return bilinear(levels.texels.data(), look_up(levels.first, level), width + ints(2),
                  saturate(u) * to_floats(width) + floats(0.5F),
                  saturate(v) * to_floats(height) + floats(0.5F));
}

HWY_INLINE Vec4s sample_levels(const LightLevels& levels, Floats level, Floats u, Floats v) {
  level = clamp(level, 0, static_cast<float>(levels.count - 1));
  const Ints finer = hn::ConvertTo(kInts, level);
  const Floats share = level - to_floats(finer);
  const Vec4s sharp = sample_level(levels, finer, u, v);
  const Mask is_between = where(share > floats(0));
  if (!any(is_between)) return sharp;
  return lerp(sharp, sample_level(levels, select(is_between, finer + ints(1), finer), u, v), share);
}

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
