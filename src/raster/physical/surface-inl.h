// From a material and its texels to the numbers of the shading model, one point a lane.

#if defined(PINHOLE_RASTER_PHYSICAL_SURFACE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_RASTER_PHYSICAL_SURFACE_INL_H
#undef PINHOLE_RASTER_PHYSICAL_SURFACE_INL_H
#else
#define PINHOLE_RASTER_PHYSICAL_SURFACE_INL_H
#endif

#include "raster/physical/surface_point-inl.h"
#include "raster/physical/thin_film-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

using GroupTexels = std::array<Group<Vec4s>, kMapSlots>;

/// One vector's texels, linear and from 0 to 1, or 1 for a slot without a map.
class MapTexels {
 public:
  HWY_INLINE MapTexels(const BoundMaps& maps, const GroupTexels& texels, int vector)
      : maps_(maps), texels_(texels), vector_(vector) {}

  HWY_INLINE bool has(MapSlot slot) const { return map(slot) != nullptr; }
  HWY_INLINE const TextureMap* map(MapSlot slot) const { return maps_[slot].map; }
  HWY_INLINE Vec4s operator[](MapSlot slot) const {
    return has(slot) ? texels_[static_cast<int>(slot)][vector_]
                     : Vec4s{floats(1), floats(1), floats(1), floats(1)};
  }

 private:
  const BoundMaps& maps_;
  const GroupTexels& texels_;
  int vector_;
};

/// The layers of glTF's material, from the bottom up. Those that a material lacks are not set.
struct Surfaces {
  Vec3s color;
  Floats alpha;
  Vec3s normal;
  Floats roughness, metallic;
  Vec3s f0;  ///< Of the part that is not metal.
  Floats f90;
  Vec3s metal_f0;
  Floats transmission;
  Vec3s grain;  ///< The unit direction in which highlights are drawn out.
  Floats anisotropy;
  Vec3s sheen;
  Floats sheen_roughness;
  Floats clearcoat, clearcoat_roughness;
  Vec3s clearcoat_normal;
  Vec3s emitted;
  Floats occlusion;
};

HWY_INLINE TexturePoint texture_point(const TextureMap& map, const Varying& uvs) {
  const glm::mat3x2& m = map.texture_from_uv;
  const auto row = [&](const Vec4s& sets, int k) HWY_ATTR {
    return floats(m[0][k]) * (map.uv_set == 0 ? sets.x : sets.z) +
           floats(m[1][k]) * (map.uv_set == 0 ? sets.y : sets.w);
  };
  return {row(uvs.value, 0) + floats(m[2].x),
          row(uvs.value, 1) + floats(m[2].y),
          {row(uvs.per_x, 0), row(uvs.per_y, 0)},
          {row(uvs.per_x, 1), row(uvs.per_y, 1)}};
}

/// The ways that a map's right and up point. On the back of a face they turn over with the normal.
struct TangentFrame {
  Vec3s right, up;
};

/// Without the mesh's own tangents, they follow from how the map's coordinates change.
HWY_NOINLINE inline void tangent_frames(std::span<const SurfacePoint> points, bool has_tangents,
                                        const TextureMap& map, Group<TangentFrame>& frames) {
  const std::size_t count = points.size();
  // First approximate directions. Of `up`, only the side that it points to is used.
  for (std::size_t i = 0; i < count; ++i) {
    const SurfacePoint& point = points[i];
    if (has_tangents) {
      frames[i] = {xyz(point.tangent) * point.side,
                   cross(point.normal, xyz(point.tangent)) * sign_of(point.tangent.w)};
      continue;
    }
    const TexturePoint at = texture_point(map, point.uvs);
    const Slopes u = at.u_slopes;
    const Slopes v = at.v_slopes;
    const Vec3s per_x = xyz(point.position.per_x);
    const Vec3s per_y = xyz(point.position.per_y);
    const Floats flip = sign_of(u.per_x * v.per_y - u.per_y * v.per_x) * point.side;
    frames[i] = {(per_x * v.per_y - per_y * v.per_x) * flip,
                 (per_x * u.per_y - per_y * u.per_x) * flip};
  }
  for (std::size_t i = 0; i < count; ++i) {
    Vec3s& right = frames[i].right;
    right = direction_of(right - points[i].normal * dot(points[i].normal, right));
  }
  for (std::size_t i = 0; i < count; ++i) {
    const Vec3s up = cross(points[i].normal, frames[i].right);
    frames[i].up = up * sign_of(dot(up, frames[i].up));
  }
}

/// A normal that faces away from the viewer, as a smooth or mapped one can, is bent back.
HWY_INLINE Vec3s facing(const Vec3s& normal, const Vec3s& to_viewer) {
  const Floats lacking = at_least(floats(0.01F) - dot(normal, to_viewer), 0);
  return normalize(normal + to_viewer * lacking);
}

/// Sets one of the normals of a group of surfaces. `map` may be null.
HWY_NOINLINE inline void set_normals(std::span<const SurfacePoint> points, bool has_tangents,
                                     const TextureMap* map, const Group<Vec4s>& texels, float scale,
                                     Group<Surfaces>& surfaces, Vec3s Surfaces::*normal) {
  const std::size_t count = points.size();
  if (map == nullptr) {
    for (std::size_t i = 0; i < count; ++i) surfaces[i].*normal = points[i].normal;
  } else {
    Group<TangentFrame> frames;
    tangent_frames(points, has_tangents, *map, frames);
    for (std::size_t i = 0; i < count; ++i) {
      const Vec3s stored = xyz(texels[i]) * floats(2) - thrice(floats(1));
      surfaces[i].*normal =
          direction_of((frames[i].right * stored.x + frames[i].up * stored.y) * floats(scale) +
                       points[i].normal * stored.z);
    }
  }
  for (std::size_t i = 0; i < count; ++i) {
    surfaces[i].*normal = facing(surfaces[i].*normal, points[i].to_viewer);
  }
}

/// A pixel of a curved surface holds many normals, which blur its reflection as roughness does.
/// Without that, highlights would sparkle.
HWY_INLINE Floats widened(Floats roughness, const SurfacePoint& point) {
  const Floats alpha_squared = square(square(saturate(roughness)));
  return hn::Sqrt(hn::Sqrt(saturate(alpha_squared + clamp(point.turn * floats(0.03F), 0, 0.02F))));
}

HWY_INLINE void set_base(const Material& material, const SurfacePoint& point,
                         const MapTexels& texels, Surfaces& surface) {
  const Vec4s both = texels[MapSlot::metallic_roughness];
  surface.metallic = floats(material.metallic) * both.z * texels[MapSlot::metallic].x;
  Floats roughness = floats(material.roughness) * both.y * texels[MapSlot::roughness].x;
  const Vec3s tint = broadcast(material.specular_color);
  if (material.is_specular_glossiness) {
    const Vec4s stored = texels[MapSlot::specular_glossiness];
    roughness = floats(1) - floats(1 - material.roughness) * stored.w;
    surface.metallic = floats(0);
    surface.f0 = product(tint, xyz(stored));
    surface.f90 = floats(1);
  } else {
    const Floats plain = f0_between(floats(material.ior), floats(1));
    surface.f90 = floats(material.specular_weight) * texels[MapSlot::specular_weight].w;
    surface.f0 =
        clamp(product(tint, xyz(texels[MapSlot::specular_color])) * plain, 0, 1) * surface.f90;
  }
  surface.metal_f0 = surface.color;
  surface.roughness = widened(roughness, point);
  surface.transmission = floats(material.transmission) * texels[MapSlot::transmission].x;
}

/// The film's reflectance at this angle takes the place of Schlick's, by way of the f0 that gives
/// it.
HWY_NOINLINE inline void add_film(const Material& material, const MapTexels& texels, Floats nv,
                                  Surfaces& surface) {
  const Floats thickness =
      lerp(floats(material.least_iridescence_thickness),
           floats(material.most_iridescence_thickness), texels[MapSlot::iridescence_thickness].y);
  const Floats strength = hn::IfThenElseZero(
      thickness > floats(0), floats(material.iridescence) * texels[MapSlot::iridescence].x);
  const Floats weight = hn::Min(schlick_weight(nv), floats(0.9999F));
  for (Vec3s* f0 : {&surface.f0, &surface.metal_f0}) {
    const Vec3s film = f_thin_film(nv, material.iridescence_ior, thickness, *f0);
    *f0 = lerp(*f0, clamp((film - thrice(weight)) * (floats(1) / (floats(1) - weight)), 0, 1),
               strength);
  }
}

HWY_NOINLINE inline void set_grain(const Shader& shader, const SurfacePoint& point,
                                   const MapTexels& texels, Surfaces& surface) {
  const Material& material = *shader.material;
  const bool is_mapped = texels.has(MapSlot::anisotropy);
  const Vec4s stored = texels[MapSlot::anisotropy];
  const Floats x = stored.x * floats(2) - floats(1);
  const Floats y = is_mapped ? stored.y * floats(2) - floats(1) : floats(0);
  const Floats turns = floats(material.anisotropy_rotation / (2 * kPi));
  const Floats cosine = cosine_of_turns(turns);
  const Floats sine = cosine_of_turns(turns - floats(0.25F));
  const TextureMap* map = texels.map(is_mapped ? MapSlot::anisotropy : MapSlot::normal);
  Group<TangentFrame> frames;
  tangent_frames({&point, 1}, shader.has_tangents, map != nullptr ? *map : TextureMap{}, frames);
  const TangentFrame& frame = frames[0];
  const Vec3s way = frame.right * (cosine * x - sine * y) + frame.up * (sine * x + cosine * y);
  surface.grain = direction_of(way - surface.normal * dot(surface.normal, way));
  // A mesh without uvs has no grain.
  surface.anisotropy =
      floats(material.anisotropy) * stored.z * saturate(dot(surface.grain, surface.grain));
}

/// The colour and alpha alone.
HWY_INLINE void set_color(const Material& material, const SurfacePoint& point,
                          const MapTexels& texels, Surfaces& surface) {
  const Vec4s color = product(point.color, texels[MapSlot::color]);
  surface.color = xyz(color);
  surface.alpha = saturate(color.w);
  if (material.alpha_cutoff) {
    surface.alpha = hn::IfThenElseZero(surface.alpha >= floats(*material.alpha_cutoff), floats(1));
  }
  surface.alpha = surface.alpha * point.opacity;
}

/// Everything else. The colour and the normals must be set already.
HWY_INLINE void set_layers(const Shader& shader, const SurfacePoint& point, const MapTexels& texels,
                           Surfaces& surface) {
  const Material& material = *shader.material;
  set_base(material, point, texels, surface);
  if (material.iridescence > 0) {
    add_film(material, texels, dot(surface.normal, point.to_viewer), surface);
  }
  if (material.anisotropy > 0) set_grain(shader, point, texels, surface);
  if (material.has_sheen()) {
    surface.sheen = product(broadcast(material.sheen_color), xyz(texels[MapSlot::sheen_color]));
    surface.sheen_roughness =
        clamp(floats(material.sheen_roughness) * texels[MapSlot::sheen_roughness].w, 0.07F, 1);
  }
  if (material.clearcoat > 0) {
    surface.clearcoat = floats(material.clearcoat) * texels[MapSlot::clearcoat].x;
    surface.clearcoat_roughness = widened(
        floats(material.clearcoat_roughness) * texels[MapSlot::clearcoat_roughness].y, point);
  }
  surface.emitted = product(broadcast(material.emissive), xyz(texels[MapSlot::emissive]));
  surface.occlusion =
      lerp(floats(1), texels[MapSlot::occlusion].x, floats(material.occlusion_strength));
}

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
