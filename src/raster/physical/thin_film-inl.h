// The colours of a thin film, after Belcour and Barla, as KHR_materials_iridescence gives them.

#if defined(PINHOLE_RASTER_PHYSICAL_THIN_FILM_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_RASTER_PHYSICAL_THIN_FILM_INL_H
#undef PINHOLE_RASTER_PHYSICAL_THIN_FILM_INL_H
#else
#define PINHOLE_RASTER_PHYSICAL_THIN_FILM_INL_H
#endif

#include "raster/physical/terms-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

/// How strongly the eye sees light that interferes over a path difference, in nanometres. Each of
/// the CIE curves is taken as Gaussians in frequency, whose Fourier transforms are Gaussians too.
HWY_INLINE Vec3s sensitivity(Floats path, const Vec3s& shift_turns) {
  // The frequency is in turns a nanometre, and its deviation likewise.
  const auto lobe = [&](float strength, float frequency, float deviation, Floats shift) HWY_ATTR {
    const Floats fade = square(path * floats(2 * kPi * deviation)) * floats(-1.442695F);
    return floats(strength) * cosine_of_turns(path * floats(frequency) + shift) *
           power_of_two(fade);
  };
  const Vec3s cie{lobe(0.84659F, 1.6810e-3F, 6.5786e-5F, shift_turns.x) +
                      lobe(0.15387F, 2.2399e-3F, 6.7292e-5F, shift_turns.x),
                  lobe(1.00022F, 1.7953e-3F, 9.6460e-5F, shift_turns.y),
                  lobe(1.00112F, 2.2084e-3F, 8.1315e-5F, shift_turns.z)};
  return {dot(broadcast({3.2404542F, -1.5371385F, -0.4985314F}), cie),
          dot(broadcast({-0.9692660F, 1.8760108F, 0.0415560F}), cie),
          dot(broadcast({0.0556434F, -0.2040259F, 1.0572252F}), cie)};
}

/// The reflectance of a film of `thickness` nanometres over a base whose own is `base_f0`.
HWY_NOINLINE inline Vec3s f_thin_film(Floats nv, float film_ior, Floats thickness,
                                      const Vec3s& base_f0) {
  const Floats one = floats(1);
  const Floats ior = lerp(one, floats(film_ior), saturate(thickness * floats(1 / 0.03F)));
  const Floats cosine_inside = hn::Sqrt(at_least(one - (one - square(nv)) / square(ior), 0));
  const Floats outer = lerp(f0_between(ior, one), one, schlick_weight(nv));

  const Vec3s f0 = clamp(base_f0, 0, 0.9999F);
  const Vec3s root{hn::Sqrt(f0.x), hn::Sqrt(f0.y), hn::Sqrt(f0.z)};
  const Vec3s base_ior = quotient(thrice(one) + root, thrice(one) - root);
  const Vec3s inner = f_schlick(
      {f0_between(base_ior.x, ior), f0_between(base_ior.y, ior), f0_between(base_ior.z, ior)}, one,
      cosine_inside);
  // A wave turns over where it is reflected by a denser medium.
  const auto turns = [&](Floats below)
                         HWY_ATTR { return select(where(below < ior), floats(0), floats(0.5F)); };
  const Vec3s shift{turns(base_ior.x), turns(base_ior.y), turns(base_ior.z)};

  const Vec3s round_trip = clamp(inner * outer, 1e-5F, 0.9999F);
  const Vec3s amplitude{hn::Sqrt(round_trip.x), hn::Sqrt(round_trip.y), hn::Sqrt(round_trip.z)};
  const Vec3s from_below = quotient(inner * square(one - outer), thrice(one) - round_trip);
  const Floats path = floats(2) * ior * thickness * cosine_inside;
  Vec3s reflected = thrice(outer) + from_below;
  Vec3s strength = from_below - thrice(one - outer);
  for (const float order : {1.0F, 2.0F}) {
    strength = product(strength, amplitude);
    reflected =
        reflected +
        product(strength, sensitivity(path * floats(order), shift * floats(order))) * floats(2);
  }
  return clamp(reflected, 0, 1);
}

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
