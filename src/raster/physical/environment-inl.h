// The light of the environment.

#if defined(PINHOLE_RASTER_PHYSICAL_ENVIRONMENT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_RASTER_PHYSICAL_ENVIRONMENT_INL_H
#undef PINHOLE_RASTER_PHYSICAL_ENVIRONMENT_INL_H
#else
#define PINHOLE_RASTER_PHYSICAL_ENVIRONMENT_INL_H
#endif

#include "raster/physical/sky-inl.h"
#include "raster/physical/terms-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

HWY_INLINE Vec3s in_environment(const Lights& lights, const Vec3s& direction) {
  const auto& rows = lights.environment_rows;
  return {dot(broadcast(rows[0]), direction), dot(broadcast(rows[1]), direction),
          dot(broadcast(rows[2]), direction)};
}

/// What surfaces of some roughness reflect from round directions in light space, for at most a
/// group. A lobe is a direction of any length, with the roughness in w.
HWY_NOINLINE inline void environment_light(const Lights& lights, const Vec4s* lobes, int count,
                                           Vec3s* light) {
  if (count < 1) return;
  Group<Vec4s> ways;
  for (int i = 0; i < count; ++i) {
    const Vec3s way = in_environment(lights, xyz(lobes[i]));
    ways[i] = with_w(way, hn::Sqrt(square(way.x) + square(way.z)));
  }
  Group<LevelPoint> points;
  for (int i = 0; i < count; ++i) {
    points[i] = {lobes[i].w * floats(Environment::Data::kLevels - 1),
                 turns_to(ways[i].z, ways[i].x) + floats(0.5F),
                 turns_to(ways[i].w, ways[i].y) * floats(2)};
  }
  Group<Vec4s> found;
  sample_levels(lights.environment->levels, points.data(), count, found.data());
  for (int i = 0; i < count; ++i) light[i] = xyz(found[i]) * floats(lights.environment_intensity);
}

HWY_INLINE Vec3s environment_light(const Lights& lights, const Vec3s& direction, Floats roughness) {
  const Vec4s lobe = with_w(direction, roughness);
  Vec3s light;
  environment_light(lights, &lobe, 1, &light);
  return light;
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
