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

class Reflection {
 public:
  HWY_INLINE Reflection(const Frame& frame, const Material& material, const SurfacePoint& point,
                        const Surfaces& surface, const Vec3s& to_viewer)
      : frame_(frame),
        material_(material),
        point_(point),
        surface_(surface),
        to_viewer_(to_viewer),
        nv_(clamp(dot(surface.normal, to_viewer), 1e-4F, 1)) {
    const Floats one = floats(1);
    const Vec3s bounce = single_bounce(*frame.albedo, nv_, surface.roughness);
    const Vec3s glossy = specular_albedo(bounce, surface.f0, surface.f90);
    specular_ = lerp(glossy, specular_albedo(bounce, surface.metal_f0, one), surface.metallic);
    const Vec3s body = surface.color * (one - surface.metallic);
    const Floats entering = saturate(one - largest(glossy));
    matte_ = body * (one - surface.transmission);
    diffuse_ = matte_ * entering;

    under_sheen_ = under_coat_ = one;
    if (material.has_sheen()) {
      sheen_ = surface.sheen * single_bounce(*frame.albedo, nv_, surface.sheen_roughness).z;
      under_sheen_ = one - largest(sheen_);
    }
    if (material.clearcoat > 0) {
      coat_nv_ = clamp(dot(surface.clearcoat_normal, to_viewer), 1e-4F, 1);
      under_coat_ =
          one - surface.clearcoat * lerp(floats(kClearcoatF0), one, schlick_weight(coat_nv_));
    }
    transmitted_ = body * (surface.transmission * entering * under_sheen_ * under_coat_);
  }

  HWY_INLINE Vec3s light() const {
    Vec3s sum = from_surroundings() + surface_.emitted * under_coat_;
    for (const Lamp& lamp : frame_.lights.physical_lamps) sum = sum + from_lamp(lamp);
    return sum;
  }
  /// The share of the light from behind that passes.
  HWY_INLINE const Vec3s& transmitted() const { return transmitted_; }

 private:
  /// The middle of the lobe: the mirror direction, which leans to the normal on a rough surface.
  HWY_INLINE Vec3s lobe_of(const Vec3s& normal, Floats roughness) const {
    const Vec3s mirrored = normal * (floats(2) * dot(normal, to_viewer_)) - to_viewer_;
    const Floats alpha = square(roughness);
    const Floats smooth = floats(1) - alpha;
    return normalize(lerp(normal, mirrored, smooth * (hn::Sqrt(smooth) + alpha)));
  }

  /// A grained surface reflects like a bundle of cylinders that lie across the grain.
  HWY_INLINE Vec3s reflecting_normal() const {
    if (material_.anisotropy <= 0) return surface_.normal;
    const Vec3s across = cross(surface_.normal, surface_.grain);
    const Vec3s bent = direction_of(cross(cross(across, to_viewer_), across));
    const Floats kept = floats(1) - surface_.anisotropy * (floats(1) - surface_.roughness);
    return direction_of(lerp(bent, surface_.normal, square(square(kept))));
  }

  HWY_NOINLINE Vec3s from_surroundings() const {
    const Lights& lights = frame_.lights;
    const Floats one = floats(1);
    const Vec3s lobe = lobe_of(reflecting_normal(), surface_.roughness);
    const Floats mapped = surface_.occlusion;
    const bool has_shadows = lights.shadows != nullptr && lights.shadows->sky_shades_objects;
    SkyVisibility sky{one, one, one};
    Vec3s near_bounce = thrice(floats(0));
    Vec3s far_bounce = near_bounce;
    Floats unmapped = mapped;
    if (has_shadows) {
      sky = sky_visibility(lights.shadows->sky, xyz(point_.position.value), point_.normal, lobe,
                           surface_.roughness);
      // An occlusion map mostly tells of the same hollows as the shadows, so it only makes up for
      // part of what they have missed. Light bounces into those too, but for the deepest.
      const Floats missed = hn::Sqrt(saturate(mapped / at_least(sky.open, 1e-3F)));
      sky = {sky.diffuse * missed, sky.specular * missed, sky.open * missed};
      unmapped = lerp(one, mapped, square(one - mapped));
      // A matte surface is lit most by its neighbours, while a mirror shows the whole scene.
      const Vec3s own = diffuse_ + specular_ + transmitted_;
      const Vec3s scene = broadcast(lights.shadows->mean_albedo);
      near_bounce =
          bounced_light(lights, lerp(scene, own, floats(0.6F)), sky.open) * (one - sky.open);
      far_bounce =
          bounced_light(lights, lerp(scene, own, floats(0.2F)), sky.open) * (one - sky.specular);
    }
    const Vec3s ambient = broadcast(frame_.list->lighting.physical_ambient);
    const auto matte = [&](const Vec3s& light)
                           HWY_ATTR { return light * sky.diffuse + near_bounce + ambient; };
    const auto glossy = [&](const Vec3s& way, Floats roughness) HWY_ATTR {
      return environment_light(lights, way, roughness) * sky.specular + far_bounce + ambient;
    };

    Vec3s sum = product(diffuse_, matte(environment_light(lights, surface_.normal, one))) +
                product(specular_, glossy(lobe, surface_.roughness));
    if (material_.has_sheen()) {
      const Vec3s light =
          sheen_light(lights, surface_.normal, to_viewer_, surface_.sheen_roughness);
      sum = sum * under_sheen_ + product(sheen_, matte(light));
    }
    if (material_.clearcoat > 0) {
      const Floats roughness = surface_.clearcoat_roughness;
      sum =
          lerp(glossy(lobe_of(surface_.clearcoat_normal, roughness), roughness), sum, under_coat_);
    }
    return sum * unmapped;
  }

  /// π · D · V. A wide lamp blurs its highlight.
  HWY_INLINE Floats lobe_toward(const Lamp& lamp, const Vec3s& to_lamp, const Vec3s& half,
                                const Vec3s& normal, Floats roughness, bool has_grain) const {
    const Floats alpha = clamp(square(roughness) + floats(lamp.half_angle / 2), kLeastAlpha, 1);
    const Floats nl = saturate(dot(normal, to_lamp));
    const Floats nv = saturate(dot(normal, to_viewer_));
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
           v_ggx_anisotropic(local(to_lamp, nl), local(to_viewer_, nv), along, alpha);
  }

  HWY_NOINLINE Vec3s from_lamp(const Lamp& lamp) const {
    const Floats one = floats(1);
    const Vec3s position = xyz(point_.position.value);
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
      strength = strength * lamp_visibility(lamp, position, point_.normal, to_lamp);
    }

    const Vec3s half = direction_of(to_lamp + to_viewer_);
    const Floats vh = dot(to_viewer_, half);
    const Floats nl = saturate(dot(surface_.normal, to_lamp));
    const Vec3s fresnel = f_schlick(surface_.f0, surface_.f90, vh);
    const Floats lobe = lobe_toward(lamp, to_lamp, half, surface_.normal, surface_.roughness,
                                    material_.anisotropy > 0);
    Vec3s sum = matte_ * (one - largest(fresnel)) +
                lerp(fresnel, f_schlick(surface_.metal_f0, one, vh), surface_.metallic) * lobe;
    if (material_.has_sheen()) {
      const Floats sine_squared = one - square(dot(surface_.normal, half));
      const Floats fibres = d_charlie(sine_squared, square(surface_.sheen_roughness));
      sum = sum * under_sheen_ + surface_.sheen * (floats(kPi) * fibres * v_ashikhmin(nl, nv_));
    }
    sum = sum * nl;
    if (material_.clearcoat > 0) {
      const Vec3s& normal = surface_.clearcoat_normal;
      const Floats coat =
          lobe_toward(lamp, to_lamp, half, normal, surface_.clearcoat_roughness, false);
      sum = lerp(thrice(coat * saturate(dot(normal, to_lamp))), sum, under_coat_);
    }
    return product(broadcast(lamp.radiance), sum) * strength;
  }

  const Frame& frame_;
  const Material& material_;
  const SurfacePoint& point_;
  const Surfaces& surface_;
  Vec3s to_viewer_;
  Floats nv_, coat_nv_;
  Vec3s matte_;                                     ///< The colour under the gloss.
  Vec3s diffuse_, specular_, sheen_, transmitted_;  ///< Shares of an even environment.
  Floats under_sheen_, under_coat_;                 ///< The shares that reach the layers below.
};

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
