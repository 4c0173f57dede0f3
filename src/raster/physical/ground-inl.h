// The sky's shadow on the unseen floor.

#if defined(PINHOLE_RASTER_PHYSICAL_GROUND_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_RASTER_PHYSICAL_GROUND_INL_H
#undef PINHOLE_RASTER_PHYSICAL_GROUND_INL_H
#else
#define PINHOLE_RASTER_PHYSICAL_GROUND_INL_H
#endif

#include "raster/physical/sky-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

/// A shadow should hold its object to the floor and stay near it. So it is partly that of the light
/// from high up and partly that of an even sky, its faintest part is left out, and it fades to a
/// circle.
inline void shade_ground_row(std::span<const SkyShadow> sky, const Ground& ground, int y,
                             FloatImage& shade) {
  const Floats per_side = floats(1.0F / static_cast<float>(shade.size.width));
  const Vec3s up = broadcast(ground.up);
  for (int first = 0; first < shade.size.width; first += kLanes) {
    const Floats u = (to_floats(counting_from(first)) + floats(0.5F)) * per_side;
    const Floats v = floats(static_cast<float>(y) + 0.5F) * per_side;
    const glm::mat3& axes = ground.light_from_ground;
    const Vec3s position = broadcast(axes[0]) * u + broadcast(axes[1]) * v + broadcast(axes[2]);
    const Floats from_middle = (square(u - floats(0.5F)) + square(v - floats(0.5F))) * floats(4);
    const Floats fade = saturate((floats(0.95F) - from_middle) * floats(1.2F));
    const SkyVisibility seen = sky_visibility(sky, position, up, up);
    const Floats hidden = floats(1) - lerp(seen.rough, floats(1), floats(0.5F)) * seen.open;
    Lanes<float> lanes;
    lanes.set(square(hidden) * floats(1.25F) / (hidden + floats(0.3F)) * square(fade) *
              (floats(3) - fade - fade));
    for (int lane = 0; lane < kLanes; ++lane) shade.row(y)[first + lane].x = lanes[lane];
  }
}

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
