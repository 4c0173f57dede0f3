// Paints a FrameBackdrop, one pixel a lane. x and y are pixel centres in the whole image.

#if defined(PINHOLE_RASTER_RESOLVE_BACKDROP_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_RASTER_RESOLVE_BACKDROP_INL_H
#undef PINHOLE_RASTER_RESOLVE_BACKDROP_INL_H
#else
#define PINHOLE_RASTER_RESOLVE_BACKDROP_INL_H
#endif

#include "raster/physical/environment-inl.h"
#include "raster/resolve/backdrop.hpp"
#include "raster/shade/texture-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

HWY_INLINE Vec3s apply(const glm::mat3& matrix, Floats x, Floats y) {
  return broadcast(matrix[0]) * x + broadcast(matrix[1]) * y + broadcast(matrix[2]);
}

/// The share of its light that the unseen floor loses.
HWY_NOINLINE inline Floats ground_shade(const Lights& lights, const Ground& ground, Floats x,
                                        Floats y) {
  const Vec3s hit = apply(ground.ground_from_screen, x, y);
  const Mask is_seen = where(hit.z > floats(0));
  if (!any(is_seen)) return floats(0);
  const Floats u = clamp(hit.x / hit.z, -1e4F, 1e4F);
  const Floats v = clamp(hit.y / hit.z, -1e4F, 1e4F);
  UnshadedMean light;
  const Mask is_near = where(square(u - floats(0.5F)) + square(v - floats(0.5F)) < floats(0.25F));
  Floats shade = any(is_near) ? sample_levels(ground.sky_shade, {floats(0), u, v}).x : floats(0);
  if (ground.fade_per_pixel > 0) {
    const auto fade = [&](Floats at, int side) HWY_ATTR {
      const Floats inside = hn::Min(at, floats(static_cast<float>(side)) - at) - floats(0.5F);
      return floats(1) - square(floats(1) - saturate(inside * floats(ground.fade_per_pixel)));
    };
    shade = shade * fade(x, ground.picture.width) * fade(y, ground.picture.height);
  }
  light.add(floats(ground.sky_light), shade);
  const Vec3s position = apply(ground.light_from_ground, u, v);
  const Vec3s up = broadcast(ground.up);
  for (const Lamp& lamp : lights.shadowing_lamps) {
    Vec3s to_lamp = broadcast(lamp.vector);
    if (lamp.is_positional) to_lamp = direction_of(to_lamp - position);
    light.add(saturate(dot(up, to_lamp)) * floats(luminance(lamp.radiance)),
              floats(1) - lamp_visibility(lamp, position, up, to_lamp));
  }
  return hn::IfThenElseZero(hn::RebindMask(kFloats, is_seen), floats(1) - light.share());
}

/// Blends levels of 255 with straight alpha, as an image viewer would.
HWY_INLINE Vec4s over(const Vec4s& top, const Vec4s& bottom) {
  const Floats below = bottom.w * (floats(1) - top.w * floats(1.0F / 255));
  const Floats alpha = top.w + below;
  return with_w(lerp(xyz(top), xyz(bottom), below / at_least(alpha, 1e-6F)), alpha);
}

/// What is left of the floor's light in full shade: a real one has light bounced onto it.
constexpr float kDarkestGround = 0.04F;

/// The environment's light.
HWY_INLINE Vec3s backdrop_light(const Frame& frame, const FrameBackdrop& backdrop, Floats x,
                                Floats y) {
  const Vec3s light =
      environment_light(frame.lights, normalize(apply(backdrop.ray_from_screen, x, y)), floats(0));
  if (backdrop.ground == nullptr) return light;
  return light * lerp(floats(1), floats(kDarkestGround),
                      ground_shade(frame.lights, *backdrop.ground, x, y));
}

/// The background, its picture and the floor, as RGBA8 words. The shadow is black with an alpha, so
/// a transparent picture that is later laid on a colour looks like one drawn on it.
HWY_NOINLINE inline Ints backdrop_colors(const Frame& frame, const FrameBackdrop& backdrop,
                                         Floats x, Floats y) {
  Vec4s levels = unpack_levels(ints(std::bit_cast<std::int32_t>(frame.background)));
  if (backdrop.picture.map != nullptr) {
    const glm::mat3x2& m = backdrop.picture.map->texture_from_uv;
    const std::array at{TexturePoint{x * floats(m[0].x) + floats(m[2].x),
                                     y * floats(m[1].y) + floats(m[2].y),
                                     {floats(m[0].x), floats(0)},
                                     {floats(0), floats(m[1].y)}}};
    std::array<Ints, 1> texels;
    sample_texture(backdrop.picture, at, 1, texels);
    levels = over(unpack_levels(texels[0]), levels);
  }
  if (backdrop.ground != nullptr) {
    const Floats shade = ground_shade(frame.lights, *backdrop.ground, x, y);
    const Floats left = hn::Sqrt(lerp(floats(1), floats(kDarkestGround), saturate(shade)));
    levels = over(with_w(thrice(floats(0)), (floats(1) - left) * floats(255)), levels);
  }
  return pack_levels(levels);
}

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
