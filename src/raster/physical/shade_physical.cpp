#include "raster/physical/shade_physical.hpp"

#include <algorithm>
#include <cstring>

#include "base/parallel.hpp"
#include "simd/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "raster/physical/shade_physical.cpp"
#include <hwy/foreach_target.h>

#include "raster/physical/ground-inl.h"
#include "raster/physical/maps-inl.h"
#include "raster/physical/reflection-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {
namespace {

class PhysicalShader {
 public:
  HWY_INLINE PhysicalShader(const Frame& frame, const Tile& tile, const Shader& shader,
                            const Fragments& fragments, FragmentLight& light)
      : frame_(frame),
        tile_(tile),
        shader_(shader),
        material_(*shader.material),
        fragments_(fragments),
        light_(light) {
    for (int slot = 0; slot < kMapSlots; ++slot) {
      if (shader.maps->slots[slot].map != nullptr) slots_[slot_count_++] = slot;
    }
    while (alike_maps_ < slot_count_ && lie_alike(map_at(0), map_at(alike_maps_))) ++alike_maps_;
  }

  /// Texels are rarely in the cache, so a group's are prefetched while the one before is lit.
  HWY_INLINE void shade() {
    aim_group(0);
    prefetch_maps(kMapSlots);
    for (first_ = 0; first_ < fragments_.count; first_ += kGroup * kLanes) {
      points_ = coming_;
      vectors_ = static_cast<int>(points_.size());
      if (shader_.lit) set_directions(frame_.has_eye, points_);
      if (shader_.lit && frame_.lights.sky_grid() != nullptr) find_sky();
      read_maps();
      aim_group(first_ + kGroup * kLanes);
      // The holes of a cut-out keep the zeros that the light starts with.
      if (set_colors()) light_group();
      prefetch_maps(kMapSlots);
    }
  }

 private:
  /// The longer side of a pixel's footprint would blur a surface that is seen at a slant.
  static HWY_INLINE TexturePoint sharpened(const TexturePoint& at) {
    const Floats share = floats(0.7F);
    return {at.u,
            at.v,
            {at.u_slopes.per_x * share, at.u_slopes.per_y * share},
            {at.v_slopes.per_x * share, at.v_slopes.per_y * share}};
  }

  HWY_INLINE MapTexels texels(int i) const { return {*shader_.maps, texels_, i}; }
  HWY_INLINE Reflection reflection(int i) const {
    return {frame_, material_, points_[i], surfaces_[i], shares_[i]};
  }

  HWY_INLINE const BoundMap& map_at(int k) const { return shader_.maps->slots[slots_[k]]; }

  HWY_INLINE void aim_group(int first) {
    if (first >= fragments_.count) return;
    const int vectors = std::min(kGroup, (fragments_.count - first + kLanes - 1) / kLanes);
    coming_ = std::span(point_groups_[first / (kGroup * kLanes) % 2]).first(vectors);
    interpolate_points(shader_, tile_, fragments_, first, coming_);
    if (slot_count_ > 0) aim_at(map_at(0));
    maps_prefetched_ = 0;
  }

  HWY_NOINLINE void aim_at(const BoundMap& bound) {
    Group<TexturePoint> at;
    for (std::size_t i = 0; i < coming_.size(); ++i) {
      at[i] = sharpened(texture_point(*bound.map, coming_[i].uvs));
    }
    reader_.aim(bound, at, static_cast<int>(coming_.size()));
  }

  /// A few at a time, since the processor waits for only so many cache lines at once.
  HWY_INLINE void prefetch_maps(int most) {
    for (; most > 0 && maps_prefetched_ < alike_maps_; --most) {
      reader_.prefetch(*map_at(maps_prefetched_++).mipmaps);
    }
  }

  /// `aim_group` has already aimed the reader at the first map.
  HWY_INLINE void read_maps() {
    for (int k = 0; k < slot_count_; ++k) {
      if (k >= alike_maps_ && !lie_alike(map_at(k - 1), map_at(k))) aim_at(map_at(k));
      reader_.read(*map_at(k).mipmaps, texels_[slots_[k]].data());
    }
  }

  HWY_INLINE void light_group() {
    if (!shader_.lit) {
      for (int i = 0; i < vectors_; ++i) {
        put(i, surfaces_[i].color * surfaces_[i].alpha, surfaces_[i].alpha, light_.plain);
      }
      return;
    }
    prefetch_maps(1);
    set_surfaces();
    prefetch_maps(1);
    share_light();
    prefetch_maps(1);
    read_environment();
    prefetch_maps(1);
    reflect();
  }

  /// The fragments that the grid has missed, at edges and behind glass, are measured themselves.
  HWY_NOINLINE void find_sky() {
    const SkyGrid& grid = *frame_.lights.sky_grid();
    Group<Mask> missed;
    Mask any_missed = no_lanes();
    for (int i = 0, at = first_; i < vectors_; ++i, at += kLanes) {
      missed[i] = interpolate_sky(grid, load(&fragments_.x[at]) + floats(tile_.rect.left),
                                  load(&fragments_.y[at]) + floats(tile_.rect.top),
                                  points_[i].position, points_[i].normal, skies_[i]);
      any_missed = hn::Or(any_missed, missed[i]);
    }
    if (!any(any_missed)) return;

    std::array<SkyPoint, kGroup * kLanes> own;
    for (int i = 0; i < vectors_; ++i) {
      store_points(xyz(points_[i].position.value),
                   select(missed[i], points_[i].normal, thrice(floats(0))), &own[i * kLanes]);
    }
    measure_sky(frame_.lights.shadows->sky, grid.has_eye, std::span(own).first(vectors_ * kLanes));
    for (int i = 0; i < vectors_; ++i) {
      const SkyVisibility seen = load_shares(&own[i * kLanes]);
      SkyVisibility& sky = skies_[i];
      sky = {select(missed[i], seen.diffuse, sky.diffuse), select(missed[i], seen.open, sky.open),
             select(missed[i], seen.mirror, sky.mirror), select(missed[i], seen.rough, sky.rough)};
    }
  }

  /// Returns whether any fragment shows.
  HWY_NOINLINE bool set_colors() {
    Mask shows = no_lanes();
    for (int i = 0; i < vectors_; ++i) {
      set_color(material_, points_[i], texels(i), surfaces_[i]);
      shows = hn::Or(shows, where(surfaces_[i].alpha > floats(0)));
    }
    return any(shows);
  }

  HWY_NOINLINE void set_surfaces() {
    const auto set = [&](MapSlot slot, float scale, Vec3s Surfaces::*normal) HWY_ATTR {
      set_normals(points_, shader_.has_tangents, (*shader_.maps)[slot].map,
                  texels_[static_cast<int>(slot)], scale, surfaces_, normal);
    };
    set(MapSlot::normal, material_.normal_scale, &Surfaces::normal);
    if (material_.clearcoat > 0) {
      set(MapSlot::clearcoat_normal, material_.clearcoat_normal_scale, &Surfaces::clearcoat_normal);
    }
    for (int i = 0; i < vectors_; ++i) set_layers(shader_, points_[i], texels(i), surfaces_[i]);
  }

  HWY_NOINLINE void share_light() {
    Group<TexelSquare> entries;
    for (int i = 0; i < vectors_; ++i) {
      entries[i] =
          albedo_entry(facing_cosine(surfaces_[i].normal, points_[i]), surfaces_[i].roughness);
    }
    Group<Vec3s> bounces;
    for (int i = 0; i < vectors_; ++i) {
      bounces[i] = xyz(entries[i].mix(frame_.albedo->texels.data()));
    }
    for (int i = 0; i < vectors_; ++i) {
      set_shares(material_, points_[i], surfaces_[i], *frame_.albedo, bounces[i], shares_[i]);
    }
  }

  HWY_NOINLINE void read_environment() {
    const auto read = [&](Group<Vec3s>& light, const auto& lobe) HWY_ATTR {
      if (frame_.lights.environment == nullptr) return light.fill(thrice(floats(0)));
      Group<Vec4s> lobes;
      for (int i = 0; i < vectors_; ++i) lobes[i] = lobe(points_[i], surfaces_[i]);
      environment_light(frame_.lights, lobes.data(), vectors_, light.data());
    };
    read(matte_, [](const SurfacePoint& /*point*/, const Surfaces& surface)
                     HWY_ATTR { return with_w(surface.normal, floats(1)); });
    read(glossy_, [&](const SurfacePoint& point, const Surfaces& surface) HWY_ATTR {
      return lobe_of(reflecting_normal(material_, point, surface), point.to_viewer,
                     surface.roughness);
    });
    if (material_.clearcoat <= 0) return;
    read(coat_, [](const SurfacePoint& point, const Surfaces& surface) HWY_ATTR {
      return lobe_of(surface.clearcoat_normal, point.to_viewer, surface.clearcoat_roughness);
    });
  }

  HWY_NOINLINE void reflect() {
    Group<Vec3s> light;
    for (int i = 0; i < vectors_; ++i) {
      light[i] = reflection(i).from_surroundings({matte_[i], glossy_[i], coat_[i]}, skies_[i]);
    }
    for (const Lamp& lamp : frame_.lights.physical_lamps) {
      Group<LampRay> rays;
      for (int i = 0; i < vectors_; ++i) rays[i] = ray_from(lamp, points_[i]);
      for (int i = 0; i < vectors_; ++i) {
        light[i] = light[i] + reflection(i).from_lamp(lamp, rays[i]);
      }
    }
    for (int i = 0; i < vectors_; ++i) {
      if (material_.transmission > 0) light[i] = light[i] + pass_through(i);
      put(i, light[i] * surfaces_[i].alpha, surfaces_[i].alpha, light_.physical);
    }
  }

  /// Thin, smooth glass tints the fragments behind it. Other glass takes its light from the picture
  /// of what lies behind, where the bent ray comes out; the physical part of that is returned.
  HWY_NOINLINE Vec3s pass_through(int i) {
    const SurfacePoint& point = points_[i];
    const Surfaces& surface = surfaces_[i];
    const Vec3s& to_viewer = point.to_viewer;
    Vec3s share = shares_[i].transmitted * surface.alpha;
    const Floats zero = floats(0);
    // The position's w is the scale from the mesh's units to light space.
    const Floats thickness =
        floats(material_.thickness) * texels(i)[MapSlot::thickness].y * point.position.value.w;
    if (material_.thickness > 0) {
      // The front face has tinted the light for the whole thickness, so the back adds no tint.
      share = select(where(point.side > zero),
                     product(share, transmittance(shader_.maps->attenuation, thickness)),
                     thrice(largest(share)));
    }
    if (frame_.behind_glass == nullptr || !material_.bends_light()) {
      put(i, share, zero, light_.passing);
      return thrice(zero);
    }

    const Floats ratio = floats(1 / std::max(material_.ior, 1.0F));
    const Floats nv = dot(surface.normal, to_viewer);
    const Floats inside =
        hn::Sqrt(at_least(floats(1) - square(ratio) * (floats(1) - square(nv)), 0));
    const Vec3s bent = surface.normal * (ratio * nv - inside) - to_viewer * ratio;
    const auto [x, y, z] = xyz(point.position.value) + bent * thickness;
    const Ndc<Floats> ndc = divide_by_w(transform(frame_.clip_from_light, x, y, z));
    const Screen<Floats> at = map_to_screen(ndc, {1, 1});

    constexpr float kRoughestBlur = 0.3F;  // As a share of the image's height.
    const float blur = kRoughestBlur * std::clamp(2 * material_.ior - 2, 0.0F, 1.0F) *
                       static_cast<float>(frame_.list->size.height);
    const Floats level = binary_logarithm(at_least(square(surface.roughness) * floats(blur), 1));
    const Vec4s plain = sample_levels(frame_.behind_glass->plain, {level, at.x, at.y});
    put(i, product(share, xyz(plain)), zero, light_.plain);
    put(i, thrice(zero), average(share) * plain.w, light_.passing);
    return product(share, xyz(sample_levels(frame_.behind_glass->physical, {level, at.x, at.y}))) *
           (floats(1) / at_least(surface.alpha, 1e-6F));
  }

  HWY_NOINLINE void put(int i, const Vec3s& light, Floats last, FragmentLight::Words& words) {
    alignas(64) std::array<float, kVec4sWords> vec4s;
    store_vec4s(with_w(clamp(light, 0, 1e12F), saturate(last)), vec4s.data());
    const std::int32_t* const slots = &fragments_.slots[first_ + i * kLanes];
    for (int lane = 0; lane < kLanes; ++lane) {
      std::memcpy(&words[slots[lane]], &vec4s[lane % 4 * kLanes + lane / 4 * 4], 4 * sizeof(float));
    }
  }

  const Frame& frame_;
  const Tile& tile_;
  const Shader& shader_;
  const Material& material_;
  const Fragments& fragments_;
  FragmentLight& light_;
  std::array<int, kMapSlots> slots_;  ///< Those that have a map.
  int slot_count_ = 0;
  int alike_maps_ = 0;  ///< So many of them, from the first on, lie alike.
  MapReader reader_;

  std::array<Group<SurfacePoint>, 2> point_groups_;
  std::span<SurfacePoint> coming_;  ///< Those at which the reader is aimed.
  int maps_prefetched_ = 0;

  // The group in hand, in the order of its steps.
  int first_ = 0;
  int vectors_ = 0;
  std::span<SurfacePoint> points_;
  GroupTexels texels_;
  Group<Surfaces> surfaces_;
  Group<LightShares> shares_;
  Group<Vec3s> matte_, glossy_, coat_;
  Group<SkyVisibility> skies_;
};

void shade_physical(const Frame& frame, const Tile& tile, const Shader& shader,
                    Fragments& fragments, FragmentLight& light) {
  // Spare lanes shade the last fragment again.
  const int last = fragments.count - 1;
  store(ints(fragments.records[last]), &fragments.records[last]);
  store(floats(fragments.x[last]), &fragments.x[last]);
  store(floats(fragments.y[last]), &fragments.y[last]);
  store(ints(fragments.slots[last]), &fragments.slots[last]);
  PhysicalShader(frame, tile, shader, fragments, light).shade();
}

}  // namespace
}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pinhole {

void shade_physical(Simd simd, const Frame& frame, const Tile& tile, const Shader& shader,
                    Fragments& fragments, FragmentLight& light) {
  PINHOLE_KERNEL(simd, shade_physical)(frame, tile, shader, fragments, light);
}

void measure_sky_grid(Simd simd, std::span<const SkyShadow> sky, SkyGrid& grid) {
  parallel_ranges(grid.points.size(), 1024, [&](std::size_t begin, std::size_t end) {
    const std::span points = std::span(grid.points).subspan(begin, end - begin);
    PINHOLE_KERNEL(simd, measure_sky)(sky, grid.has_eye, points);
  });
}

void shade_ground(Simd simd, std::span<const SkyShadow> sky, int side, Ground& ground) {
  const int whole_vectors = (side + 15) / 16 * 16;
  FloatImage shade({whole_vectors, whole_vectors});
  parallel_ranges(whole_vectors, 16, [&](int begin, int end) {
    for (int y = begin; y < end; ++y) PINHOLE_KERNEL(simd, shade_ground_row)(sky, ground, y, shade);
  });
  ground.sky_shade = {};
  ground.sky_shade.add(doubled_smoothly(shade), Sides::clamp);
}

}  // namespace pinhole
#endif
