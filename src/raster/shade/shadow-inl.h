// Reads shadow maps, one point a lane. light/shadow_map.hpp tells what they hold.

#if defined(PINHOLE_RASTER_SHADE_SHADOW_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_RASTER_SHADE_SHADOW_INL_H
#undef PINHOLE_RASTER_SHADE_SHADOW_INL_H
#else
#define PINHOLE_RASTER_SHADE_SHADOW_INL_H
#endif

#include "pipeline/projection-inl.h"
#include "raster/lights.hpp"
#include "raster/shade/levels-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

/// A band is read this many of its texels clear of the surface's own plane. A convex surface then
/// finds nothing of itself in front, and never shades itself.
constexpr float kClearance = 1.7F;
/// Chebyshev's bound gives too little shade where casters lie at several depths.
constexpr float kShadeGain = 1.2F;

/// The casters that lie between a point and the light.
struct Blockers {
  Floats shade;     ///< The share of the light that they stop.
  Floats distance;  ///< How far in front they lie, on average.
};

/// From the moments round a point at depth `z`. It is exact if they are of two surfaces, of which
/// the point lies on the farther.
HWY_INLINE Blockers blockers_of(const Vec3s& moments, Floats z) {
  const Floats per_cover = floats(1) / at_least(moments.x, 1e-4F);
  const Floats mean = moments.y * per_cover;
  const Floats variance = at_least(moments.z * per_cover - square(mean), 0);
  const Floats behind = at_least(z - mean, 1e-4F);
  const Floats spread = variance + square(behind) + floats(0.02F);
  const Floats ratio = behind / spread;
  return {moments.x * hn::Min(behind * ratio * floats(kShadeGain), floats(1)), floats(1) / ratio};
}

/// From 0 at `from` to 1 at `to`.
HWY_INLINE Floats ramp(Floats value, float from, float to) {
  return saturate((value - floats(from)) * floats(1 / (to - from)));
}

HWY_INLINE Floats along_row(const std::array<float, 4>& row, const Vec3s& way) {
  return dot(broadcast(glm::vec3(row[0], row[1], row[2])), way);
}

/// The share of a light that casters keep from points. `to_light` and `normal` are unit.
template <bool HasEye>
HWY_INLINE Floats shade_from(const ShadowView& view, const Vec3s& position, const Vec3s& normal,
                             const Vec3s& to_light) {
  const auto& rows = view.rows;
  const auto [px, py, pz] = position;
  const Vec4s at{apply_row(rows[0], px, py, pz), apply_row(rows[1], px, py, pz),
                 apply_row(rows[2], px, py, pz),
                 HasEye ? apply_row(rows[3], px, py, pz) : floats(1)};
  // Halfway between the normal and the light, by tan(angle / 2), clears the plane by a texel.
  const Floats cosine = saturate(dot(normal, to_light));
  const Floats tangent = hn::Sqrt((floats(1) - cosine) / (floats(1) + cosine));
  const Vec3s way = (normal + to_light) *
                    ((tangent + floats(0.05F)) * at.w * floats(kClearance * view.texel_size));
  const Vec4s step{along_row(rows[0], way), along_row(rows[1], way), along_row(rows[2], way),
                   HasEye ? along_row(rows[3], way) : floats(0)};

  const std::vector<ShadowMap::Band>& bands = view.map->bands;
  Floats shade = floats(0);
  for (std::size_t k = 0; k < bands.size(); ++k) {
    const ShadowMap::Band& band = bands[k];
    const Vec4s moved = at + step * floats(band.texel);
    const Floats per_w = HasEye ? floats(1) / at_least(moved.w, 1e-20F) : floats(1);
    const Floats scale = per_w * floats(1 / band.texel);
    const Floats corner = floats(ShadowMap::kBorder - 0.5F);
    const Floats x = clamp(moved.x * scale + corner, 0, band.size.width - 1.001F);
    const Floats y = clamp(moved.y * scale + corner, 0, band.size.height - 1.001F);
    TexelSquare texels;
    texels.set(ints(band.first), ints(band.size.width), x, y);
    const Vec3s moments = xyz(texels.mix(view.map->texels.data()));

    const Blockers blockers = blockers_of(moments, moved.z);
    const Floats distance = (blockers.distance + (at.z - moved.z)) * per_w;
    Floats share = k > 0 ? ramp(distance, bands[k - 1].distance, band.distance) : floats(1);
    if (k + 1 < bands.size()) share = share - ramp(distance, band.distance, bands[k + 1].distance);
    shade = shade + blockers.shade * share;
  }
  return saturate(shade);
}

/// The share of a lamp's light that reaches points.
HWY_NOINLINE inline Floats lamp_visibility(const Lamp& lamp, const Vec3s& position,
                                           const Vec3s& normal, const Vec3s& to_lamp) {
  if (!lamp.shadows.front().has_eye) {
    return floats(1) - shade_from<false>(lamp.shadows.front(), position, normal, to_lamp);
  }
  // Each point reads the side of the cube that faces it most.
  Floats nearest = floats(0);
  for (const ShadowView& view : lamp.shadows) {
    nearest = hn::Max(apply_row(view.rows[3], position.x, position.y, position.z), nearest);
  }
  Floats shade = floats(0);
  for (const ShadowView& view : lamp.shadows) {
    const Mask faces =
        where(apply_row(view.rows[3], position.x, position.y, position.z) == nearest);
    if (any(faces)) shade = select(faces, shade_from<true>(view, position, normal, to_lamp), shade);
  }
  return floats(1) - shade;
}

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
