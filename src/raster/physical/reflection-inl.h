// The light that a physical surface sends to the viewer, and the light that it lets through.

#if defined(PINHOLE_RASTER_PHYSICAL_REFLECTION_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_RASTER_PHYSICAL_REFLECTION_INL_H
#undef PINHOLE_RASTER_PHYSICAL_REFLECTION_INL_H
#else
#define PINHOLE_RASTER_PHYSICAL_REFLECTION_INL_H
#endif

#include "raster/frame.hpp"
#include "raster/physical/environment-inl.h"
#include "raster/physical/surface-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

/// A lamp has no size, so a perfect mirror would never show it.
constexpr float kLeastAlpha = 0.002F;
constexpr float kClearcoatF0 = 0.04F;

/// How a surface divides the light that reaches it.
struct LightShares {
  Vec3s matte;                                  ///< The colour under the gloss.
  Vec3s diffuse, specular, sheen, transmitted;  ///< Of an even environment.
  Floats under_sheen, under_coat;               ///< What reaches the layers below.
};

HWY_INLINE Floats facing_cosine(const Vec3s& normal, const SurfacePoint& point) {
  return clamp(dot(normal, point.to_viewer), 1e-4F, 1);
}

/// `table` is `albedo_table`, and `bounce` the surface's entry in it.
HWY_INLINE void set_shares(const Material& material, const SurfacePoint& point,
                           const Surfaces& surface, const LightLevels& table, const Vec3s& bounce,
                           LightShares& shares) {
  const Floats one = floats(1);
  const Vec3s glossy = specular_albedo(bounce, surface.f0, surface.f90);
  shares.specular =
      material.metallic > 0
          ? lerp(glossy, specular_albedo(bounce, surface.metal_f0, one), surface.metallic)
          : glossy;
  const Vec3s body = surface.color * (one - surface.metallic);
  const Floats entering = saturate(one - largest(glossy));
  shares.matte = body * (one - surface.transmission);
  shares.diffuse = shares.matte * entering;

  shares.under_sheen = shares.under_coat = one;
  if (material.has_sheen()) {
    const TexelSquare entry =
        albedo_entry(facing_cosine(surface.normal, point), surface.sheen_roughness);
    shares.sheen = surface.sheen * entry.mix(table.texels.data()).z;
    shares.under_sheen = one - largest(shares.sheen);
  }
  if (material.clearcoat > 0) {
    const Floats weight = schlick_weight(facing_cosine(surface.clearcoat_normal, point));
    shares.under_coat = one - surface.clearcoat * lerp(floats(kClearcoatF0), one, weight);
  }
  shares.transmitted =
      body * (surface.transmission * entering * shares.under_sheen * shares.under_coat);
}

/// The middle of a lobe, and its roughness: the mirror direction, which leans to the normal on a
/// rough surface.
HWY_INLINE Vec4s lobe_of(const Vec3s& normal, const Vec3s& to_viewer, Floats roughness) {
  const Vec3s mirrored = normal * (floats(2) * dot(normal, to_viewer)) - to_viewer;
  const Floats alpha = square(roughness);
  const Floats smooth = floats(1) - alpha;
  return with_w(lerp(normal, mirrored, smooth * (hn::Sqrt(smooth) + alpha)), roughness);
}

/// A grained surface reflects like a bundle of cylinders that lie across the grain.
HWY_INLINE Vec3s reflecting_normal(const Material& material, const SurfacePoint& point,
                                   const Surfaces& surface) {
  if (material.anisotropy <= 0) return surface.normal;
  const Vec3s across = cross(surface.normal, surface.grain);
  const Vec3s bent = direction_of(cross(cross(across, point.to_viewer), across));
  const Floats kept = floats(1) - surface.anisotropy * (floats(1) - surface.roughness);
  return direction_of(lerp(bent, surface.normal, square(square(kept))));
}

/// The environment's light in a surface's three lobes, as if nothing hid it.
struct LobeLight {
  const Vec3s &matte, &glossy, &coat;
};

struct LampRay {
  Vec3s to_lamp;
  Vec3s half;       ///< Halfway between that and the way to the viewer.
  Floats strength;  ///< The share of the lamp's radiance that arrives.
};

HWY_INLINE LampRay ray_from(const Lamp& lamp, const SurfacePoint& point) {
  const Floats one = floats(1);
  const Vec3s position = xyz(point.position.value);
  Vec3s to_lamp = broadcast(lamp.vector);
  Floats strength = one;
  if (lamp.is_positional) {
    const Vec3s way = to_lamp - position;
    to_lamp = direction_of(way);
    const Floats cone = dot(to_lamp, broadcast(-lamp.spot_axis)) * floats(lamp.spot_scale);
    strength = square(saturate(cone + floats(lamp.spot_offset)));
    if (lamp.falls_off) {
      const Floats distance = at_least(dot(way, to_lamp), 1e-9F);
      const Floats left = saturate(one - square(square(distance * floats(lamp.inverse_range))));
      strength = strength * left / square(distance);
    }
  }
  if (!lamp.shadows.empty()) {
    strength = strength * lamp_visibility(lamp, position, point.normal, to_lamp);
  }
  return {to_lamp, direction_of(to_lamp + point.to_viewer), strength};
}

class Reflection {
 public:
  HWY_INLINE Reflection(const Frame& frame, const Material& material, const SurfacePoint& point,
                        const Surfaces& surface, const LightShares& shares)
      : frame_(frame), material_(material), point_(point), surface_(surface), shares_(shares) {}

  /// With what the surface emits. `seen` is read only where the sky shades objects.
  HWY_INLINE Vec3s from_surroundings(const LobeLight& lobes, const SkyVisibility& seen) const {
    const Lights& lights = frame_.lights;
    const Floats one = floats(1);
    Floats diffuse = one;
    Floats specular = one;
    Vec3s near_bounce = broadcast(frame_.list->lighting.physical_ambient);
    Vec3s far_bounce = near_bounce;
    Floats mapped = surface_.occlusion;
    if (lights.sky_grid() != nullptr) {
      // An occlusion map mostly tells of the same hollows as the shadows, so it only makes up for
      // part of what they have missed. Light bounces into those too, but for the deepest.
      const Floats missed = hn::Sqrt(saturate(mapped / at_least(seen.open, 1e-3F)));
      const Floats open = seen.open * missed;
      diffuse = seen.diffuse * missed;
      specular = lerp(seen.mirror, seen.rough, square(surface_.roughness)) * missed;
      mapped = lerp(one, mapped, square(one - mapped));
      // A matte surface is lit most by its neighbours, while a mirror shows the whole scene.
      const Vec3s own = shares_.diffuse + shares_.specular + shares_.transmitted;
      const Vec3s scene = broadcast(lights.shadows->mean_albedo);
      near_bounce =
          near_bounce + bounced_light(lights, lerp(scene, own, floats(0.6F)), open) * (one - open);
      far_bounce = far_bounce +
                   bounced_light(lights, lerp(scene, own, floats(0.2F)), open) * (one - specular);
    }

    Vec3s sum = product(shares_.diffuse, lobes.matte * diffuse + near_bounce) +
                product(shares_.specular, lobes.glossy * specular + far_bounce);
    if (material_.has_sheen()) {
      const Vec3s light =
          sheen_light(lights, surface_.normal, point_.to_viewer, surface_.sheen_roughness);
      sum = sum * shares_.under_sheen + product(shares_.sheen, light * diffuse + near_bounce);
    }
    if (material_.clearcoat > 0) {
      sum = lerp(lobes.coat * specular + far_bounce, sum, shares_.under_coat);
    }
    return sum * mapped + surface_.emitted * shares_.under_coat;
  }

  HWY_INLINE Vec3s from_lamp(const Lamp& lamp, const LampRay& ray) const {
    const Floats one = floats(1);
    const auto& [to_lamp, half, strength] = ray;
    const Floats vh = dot(point_.to_viewer, half);
    const Floats nl = saturate(dot(surface_.normal, to_lamp));
    const Vec3s fresnel = f_schlick(surface_.f0, surface_.f90, vh);
    const Floats lobe = lobe_toward(lamp, to_lamp, half, surface_.normal, surface_.roughness,
                                    material_.anisotropy > 0);
    Vec3s sum = shares_.matte * (one - largest(fresnel)) +
                lerp(fresnel, f_schlick(surface_.metal_f0, one, vh), surface_.metallic) * lobe;
    if (material_.has_sheen()) {
      const Floats sine_squared = one - square(dot(surface_.normal, half));
      const Floats fibres = d_charlie(sine_squared, square(surface_.sheen_roughness));
      sum = sum * shares_.under_sheen +
            surface_.sheen *
                (floats(kPi) * fibres * v_ashikhmin(nl, facing_cosine(surface_.normal, point_)));
    }
    sum = sum * nl;
    if (material_.clearcoat > 0) {
      const Vec3s& normal = surface_.clearcoat_normal;
      const Floats coat =
          lobe_toward(lamp, to_lamp, half, normal, surface_.clearcoat_roughness, false);
      sum = lerp(thrice(coat * saturate(dot(normal, to_lamp))), sum, shares_.under_coat);
    }
    return product(broadcast(lamp.radiance), sum) * strength;
  }

 private:
  /// π · D · V. A wide lamp blurs its highlight.
  HWY_INLINE Floats lobe_toward(const Lamp& lamp, const Vec3s& to_lamp, const Vec3s& half,
                                const Vec3s& normal, Floats roughness, bool has_grain) const {
    const Floats alpha = clamp(square(roughness) + floats(lamp.half_angle / 2), kLeastAlpha, 1);
    const Floats nl = saturate(dot(normal, to_lamp));
    const Floats nv = saturate(dot(normal, point_.to_viewer));
    const Floats nh = dot(normal, half);
    if (!has_grain) {
      const Vec3s sine = cross(normal, half);
      return floats(kPi) * d_ggx(nh, dot(sine, sine), alpha) * v_ggx(nl, nv, alpha);
    }
    const Vec3s across = cross(normal, surface_.grain);
    const auto local = [&](const Vec3s& way, Floats up) HWY_ATTR {
      return Vec3s{dot(surface_.grain, way), dot(across, way), up};
    };
    const Floats along = lerp(alpha, floats(1), square(surface_.anisotropy));
    return floats(kPi) * d_ggx_anisotropic(local(half, nh), along, alpha) *
           v_ggx_anisotropic(local(to_lamp, nl), local(point_.to_viewer, nv), along, alpha);
  }

  const Frame& frame_;
  const Material& material_;
  const SurfacePoint& point_;
  const Surfaces& surface_;
  const LightShares& shares_;
};

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
