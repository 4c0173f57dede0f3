// The terms of the shading model of glTF 2.0 (its appendix B) and of its KHR_materials extensions.
// n is the normal, v the way to the viewer, l the way to the light and h halfway between those two;
// `nv` is n·v, and so on. Alpha is roughness squared.

#if defined(PINHOLE_RASTER_PHYSICAL_TERMS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_RASTER_PHYSICAL_TERMS_INL_H
#undef PINHOLE_RASTER_PHYSICAL_TERMS_INL_H
#else
#define PINHOLE_RASTER_PHYSICAL_TERMS_INL_H
#endif

#include "light/albedo_table.hpp"
#include "raster/shade/levels-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

/// The distribution of microfacets: Trowbridge and Reitz's, or GGX. `sine_squared` is 1 − nh²,
/// which the caller can find with less cancellation.
HWY_INLINE Floats d_ggx(Floats nh, Floats sine_squared, Floats alpha) {
  return square(alpha / (sine_squared + square(nh * alpha))) * floats(1 / kPi);
}

/// Smith's height-correlated masking, over 4 · nl · nv.
HWY_INLINE Floats v_ggx(Floats nl, Floats nv, Floats alpha) {
  const Floats alpha_squared = square(alpha);
  const Floats rest = floats(1) - alpha_squared;
  const Floats masked = nl * hn::Sqrt(square(nv) * rest + alpha_squared) +
                        nv * hn::Sqrt(square(nl) * rest + alpha_squared);
  return floats(0.5F) / at_least(masked, 1e-12F);
}

/// Vectors are given along the grain, across it and along n, and so are the two alphas.
HWY_INLINE Floats d_ggx_anisotropic(const Vec3s& h, Floats along, Floats across) {
  const Floats area = along * across;
  const Vec3s stretched{across * h.x, along * h.y, area * h.z};
  return area * square(area / at_least(dot(stretched, stretched), 1e-30F)) * floats(1 / kPi);
}

HWY_INLINE Floats v_ggx_anisotropic(const Vec3s& l, const Vec3s& v, Floats along, Floats across) {
  const auto stretched_length = [&](const Vec3s& way) HWY_ATTR {
    return hn::Sqrt(square(along * way.x) + square(across * way.y) + square(way.z));
  };
  return floats(0.5F) / at_least(l.z * stretched_length(v) + v.z * stretched_length(l), 1e-12F);
}

/// The weight of f90 in Schlick's Fresnel term.
HWY_INLINE Floats schlick_weight(Floats cosine) {
  const Floats away = floats(1) - saturate(cosine);
  return square(square(away)) * away;
}

HWY_INLINE Vec3s f_schlick(const Vec3s& f0, Floats f90, Floats cosine) {
  return lerp(f0, thrice(f90), schlick_weight(cosine));
}

/// The reflectance head on between two media.
HWY_INLINE Floats f0_between(Floats ior, Floats other_ior) {
  return square((ior - other_ior) / (ior + other_ior));
}

/// Estevez and Kulla's distribution of fibres.
HWY_INLINE Floats d_charlie(Floats sine_squared, Floats alpha) {
  const Floats exponent = floats(1) / alpha;
  const Floats power =
      power_of_two(binary_logarithm(at_least(sine_squared, 1e-10F)) * exponent * floats(0.5F));
  return (floats(2) + exponent) * power * floats(0.5F / kPi);
}

HWY_INLINE Floats v_ashikhmin(Floats nl, Floats nv) {
  return floats(0.25F) / at_least(nl + nv - nl * nv, 1e-6F);
}

/// Where `albedo_table` has its entry.
HWY_INLINE TexelSquare albedo_entry(Floats nv, Floats roughness) {
  const Floats last = floats(kAlbedoSteps - 1);
  TexelSquare entry;
  entry.set(ints(0), ints(kAlbedoSteps + 2), hn::Sqrt(saturate(nv)) * last + floats(1),
            saturate(roughness) * last + floats(1));
  return entry;
}

/// The share of an even environment that the microfacets reflect, over any number of bounces, after
/// Fdez-Agüera. It is 1 for a white metal.
HWY_INLINE Vec3s specular_albedo(const Vec3s& bounce, const Vec3s& f0, Floats f90) {
  const Vec3s once = f0 * bounce.x + thrice(f90 * bounce.y);
  const Floats trapped = floats(1) - (bounce.x + bounce.y);
  const Vec3s mean_fresnel = lerp(f0, thrice(f90), floats(1.0F / 21));
  return quotient(once, thrice(floats(1)) - mean_fresnel * trapped);
}

/// What is left of light after `distance` in a volume: Beer's law. `per_length` is log₂ of the
/// attenuation colour over the attenuation distance.
HWY_INLINE Vec3s transmittance(const glm::vec3& per_length, Floats distance) {
  const Vec3s exponent = broadcast(per_length) * distance;
  return {power_of_two(exponent.x), power_of_two(exponent.y), power_of_two(exponent.z)};
}

/// Khronos PBR Neutral. Colours up to 0.8 only lose the 0.04 that a highlight adds; brighter ones
/// are compressed and fade to white.
HWY_INLINE Vec3s neutral_tone(const Vec3s& light) {
  constexpr float kKnee = 0.76F;
  constexpr float kRoom = 1 - kKnee;
  const Floats least = smallest(light);
  const Floats offset =
      select(where(least < floats(0.08F)), least - floats(6.25F) * square(least), floats(0.04F));
  const Vec3s color = light - thrice(offset);
  const Floats peak = at_least(largest(color), kKnee);
  const Floats new_peak = floats(1) - floats(kRoom * kRoom) / (peak + floats(kRoom - kKnee));
  const Floats kept = floats(1) / (floats(0.15F) * (peak - new_peak) + floats(1));
  return lerp(thrice(new_peak), color * (new_peak / peak), kept);
}

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
