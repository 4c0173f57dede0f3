// The light of the environment, and how much of it reaches a point.

#if defined(PINHOLE_RASTER_PHYSICAL_ENVIRONMENT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_RASTER_PHYSICAL_ENVIRONMENT_INL_H
#undef PINHOLE_RASTER_PHYSICAL_ENVIRONMENT_INL_H
#else
#define PINHOLE_RASTER_PHYSICAL_ENVIRONMENT_INL_H
#endif

#include "raster/physical/terms-inl.h"
#include "raster/shade/shadow-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

HWY_INLINE Vec3s in_environment(const Lights& lights, const Vec3s& direction) {
  const auto& rows = lights.environment_rows;
  return {dot(broadcast(rows[0]), direction), dot(broadcast(rows[1]), direction),
          dot(broadcast(rows[2]), direction)};
}

/// What a surface of some roughness reflects from round a unit direction in light space.
HWY_NOINLINE inline Vec3s environment_light(const Lights& lights, const Vec3s& direction,
                                            Floats roughness) {
  if (lights.environment == nullptr) return thrice(floats(0));
  const Vec3s way = in_environment(lights, direction);
  const Floats u = turns_to(way.z, way.x) + floats(0.5F);
  const Floats v = turns_to(hn::Sqrt(square(way.x) + square(way.z)), way.y) * floats(2);
  const Floats level = roughness * floats(Environment::Data::kLevels - 1);
  return xyz(sample_levels(lights.environment->levels, level, u, v)) *
         floats(lights.environment_intensity);
}

/// The mean of the environment under a sheen's lobe. That is a ring, which no prefiltered level
/// matches, but so broad that the sky's patches are fine enough to sum it.
HWY_NOINLINE inline Vec3s sheen_light(const Lights& lights, const Vec3s& normal,
                                      const Vec3s& to_viewer, Floats roughness) {
  if (lights.environment == nullptr) return thrice(floats(0));
  const Vec3s n = in_environment(lights, normal);
  const Vec3s v = in_environment(lights, to_viewer);
  const Floats alpha = square(at_least(roughness, 0.5F));
  Floats weights = floats(1e-6F);
  Vec3s sum = broadcast(lights.environment->mean) * weights;
  for (const SkyPatch& patch : lights.environment->patches) {
    const Vec3s l = broadcast(patch.direction);
    const Floats nl = at_least(dot(n, l), 0);
    if (!any(where(nl > floats(0)))) continue;
    const Floats sine_squared =
        floats(1) - square(dot(n, l + v)) / at_least(dot(l + v, l + v), 1e-9F);
    const Floats weight = d_charlie(sine_squared, alpha) * v_ashikhmin(nl, dot(n, v)) * nl *
                          floats(patch.solid_angle);
    sum = sum + broadcast(patch.mean) * weight;
    weights = weights + weight;
  }
  return sum * (floats(lights.environment_intensity) / weights);
}

/// The shares of the environment that nothing hides from a point.
struct SkyVisibility {
  Floats diffuse;   ///< Of the light on a matte surface.
  Floats specular;  ///< Of the light round the mirror direction.
  Floats open;      ///< Of the sky itself, bright or dark.
};

/// A weighted mean that is 1 without any weight.
struct Visible {
  HWY_INLINE Visible() : all(floats(1e-20F)), hidden(floats(0)) {}

  HWY_INLINE void add(Floats weight, Floats shade) {
    all = all + weight;
    hidden = hidden + weight * shade;
  }
  HWY_INLINE Floats share() const { return floats(1) - hidden / all; }

  Floats all, hidden;
};

/// These are ratios of sums over the sky's patches, so the few directions show in the shadows
/// alone: a point in the open gets exactly the prefiltered light.
HWY_NOINLINE inline SkyVisibility sky_visibility(std::span<const SkyShadow> sky,
                                                 const Vec3s& position, const Vec3s& normal,
                                                 const Vec3s& mirrored, Floats roughness) {
  // Even a mirror's lobe must span a few patches.
  const Floats tightness = lerp(floats(4), floats(1), roughness);
  Visible diffuse, specular, open;
  for (const SkyShadow& shadow : sky) {
    const Vec3s to_patch = broadcast(shadow.patch.direction);
    const Floats cosine = at_least(dot(normal, to_patch), 0);
    if (!any(where(cosine > floats(0)))) continue;
    const Floats shade = shade_from<false>(shadow.view, position, normal, to_patch);
    const Floats lobe = saturate(floats(1) + (dot(mirrored, to_patch) - floats(1)) * tightness);
    const Floats arriving = cosine * floats(shadow.patch.power);
    diffuse.add(arriving, shade);
    specular.add(arriving * (square(lobe) + floats(1e-3F)), shade);
    open.add(cosine * floats(shadow.patch.solid_angle), shade);
  }
  return {diffuse.share(), specular.share(), open.share()};
}

/// The light that comes from whatever hides the sky. That is taken to be as enclosed as the point
/// itself, which gives a geometric series of bounces. A white hollow loses nothing.
HWY_INLINE Vec3s bounced_light(const Lights& lights, const Vec3s& albedo, Floats open) {
  open = at_least(open, 0.05F);
  const Vec3s kept = clamp(albedo, 0, 1);
  return product(broadcast(lights.mean_light),
                 quotient(kept * open, thrice(floats(1)) - kept * (floats(1) - open)));
}

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
