#include "raster/physical/shade_physical.hpp"

#include <algorithm>
#include <utility>

#include "base/parallel.hpp"
#include "simd/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "raster/physical/shade_physical.cpp"
#include <hwy/foreach_target.h>

#include "raster/physical/reflection-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {
namespace {

/// Each texture is read for this many vectors at once, so that their waits for memory overlap.
constexpr int kGroup = 64 / kLanes;

class PhysicalShader {
 public:
  HWY_INLINE PhysicalShader(const Frame& frame, const Tile& tile, const Shader& shader,
                            const Fragments& fragments, FragmentLight& light)
      : frame_(frame),
        tile_(tile),
        shader_(shader),
        material_(*shader.material),
        fragments_(fragments),
        light_(light) {}

  HWY_INLINE void shade_group(int first) {
    const int vectors = std::min(kGroup, (fragments_.count - first + kLanes - 1) / kLanes);
    for (int i = 0; i < vectors; ++i) interpolate(first + i * kLanes, i);
    for (int slot = 0; slot < kMapSlots; ++slot) {
      const BoundMap& bound = (*shader_.maps)[static_cast<MapSlot>(slot)];
      if (bound.map == nullptr) continue;
      std::array<TexturePoint, kGroup> at;
      for (int i = 0; i < vectors; ++i) {
        at[i] = sharpened(texture_point(*bound.map, points_[i].uvs));
      }
      sample_in_linear_light(bound, at, vectors, &texels_[slot * kGroup]);
    }
    for (int i = 0; i < vectors; ++i) shade(first + i * kLanes, i);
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

  HWY_NOINLINE void interpolate(int first, int i) {
    const AnyRecords records(tile_.records.data(), &fragments_.records[first]);
    const Interpolator at(records, load(&fragments_.x[first]), load(&fragments_.y[first]));
    const RecordLayout layout(shader_);
    SurfacePoint& point = points_[i];
    const Vec4s identity = records[0];
    point.color = unpack_wide_color(bits_of(identity.z), bits_of(identity.w));
    opacities_[i] = std::exchange(point.color.w, floats(1));
    if (shader_.has_colors) {
      const Vec4s own = at.value(layout.color);
      point.color = product(point.color, with_w(clamp(xyz(own), 0, 1), own.w));
    }
    const Vec4s zero = with_w(thrice(floats(0)), floats(0));
    point.uvs = shader_.has_uvs ? at.varying(layout.uv) : Varying{zero, zero, zero};
    if (!shader_.lit) return;

    point.position = at.varying(layout.position);
    const Varying normal = at.varying(layout.normal);
    const Floats per_length =
        floats(1) / hn::Sqrt(at_least(dot(xyz(normal.value), xyz(normal.value)), 1e-20F));
    point.normal = xyz(normal.value) * per_length;
    point.side = sign_of(normal.value.w);
    const Vec3s per_x = xyz(normal.per_x) * per_length;
    const Vec3s per_y = xyz(normal.per_y) * per_length;
    point.turn = dot(per_x, per_x) + dot(per_y, per_y);
    if (shader_.has_tangents) point.tangent = at.value(layout.tangent);
  }

  HWY_NOINLINE void shade(int first, int i) {
    const SurfacePoint& point = points_[i];
    const MapTexels texels(*shader_.maps, &texels_[i], kGroup);
    Surfaces surface;
    set_color(material_, point, opacities_[i], texels, surface);
    const Floats alpha = surface.alpha;
    if (!shader_.lit) return put(first, surface.color * alpha, alpha, light_.plain);
    // The holes of a cut-out keep the zeros that the rows start with.
    if (!any(where(alpha > floats(0)))) return;

    const Vec3s to_viewer = frame_.has_eye ? direction_of(xyz(point.position.value)) * floats(-1)
                                           : broadcast({0, 0, 1});
    set_layers(shader_, point, texels, to_viewer, surface);
    const Reflection reflection(frame_, material_, point, surface, to_viewer);
    Vec3s light = reflection.light();
    if (material_.transmission > 0) {
      light = light + pass_through(first, point, texels, surface, reflection.transmitted() * alpha,
                                   to_viewer);
    }
    put(first, light * alpha, alpha, light_.physical);
  }

  /// Thin, smooth glass tints the fragments behind it. Other glass takes its light from the picture
  /// of what lies behind, where the bent ray comes out; the physical part of that is returned.
  HWY_NOINLINE Vec3s pass_through(int first, const SurfacePoint& point, const MapTexels& texels,
                                  const Surfaces& surface, Vec3s share, const Vec3s& to_viewer) {
    const Floats zero = floats(0);
    // The position's w is the scale from the mesh's units to light space.
    const Floats thickness =
        floats(material_.thickness) * texels[MapSlot::thickness].y * point.position.value.w;
    if (material_.thickness > 0) {
      // The way in has answered for the way out.
      share = select(where(point.side > zero),
                     product(share, transmittance(shader_.maps->attenuation, thickness)),
                     thrice(largest(share)));
    }
    if (frame_.behind_glass == nullptr || !material_.bends_light()) {
      put(first, share, zero, light_.passing);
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
    const Vec4s plain = sample_levels(frame_.behind_glass->plain, level, at.x, at.y);
    put(first, product(share, xyz(plain)), zero, light_.plain);
    put(first, thrice(zero), average(share) * plain.w, light_.passing);
    return product(share, xyz(sample_levels(frame_.behind_glass->physical, level, at.x, at.y))) *
           (floats(1) / at_least(surface.alpha, 1e-6F));
  }

  HWY_NOINLINE void put(int first, const Vec3s& light, Floats last, FragmentLight::Rows& rows) {
    const Vec3s finite = clamp(light, 0, 1e12F);
    std::array<Lanes<float>, 4> lanes;
    lanes[0].set(finite.x);
    lanes[1].set(finite.y);
    lanes[2].set(finite.z);
    lanes[3].set(saturate(last));
    for (int lane = 0; lane < kLanes; ++lane) {
      const std::int32_t slot = fragments_.slots[first + lane];
      for (int row = 0; row < 4; ++row) rows[row][slot] = lanes[row][lane];
    }
  }

  const Frame& frame_;
  const Tile& tile_;
  const Shader& shader_;
  const Material& material_;
  const Fragments& fragments_;
  FragmentLight& light_;
  std::array<SurfacePoint, kGroup> points_;
  std::array<Floats, kGroup> opacities_;
  std::array<Vec4s, kMapSlots * kGroup> texels_;
};

void shade_physical(const Frame& frame, const Tile& tile, const Shader& shader,
                    Fragments& fragments, FragmentLight& light) {
  // Spare lanes shade the last fragment again.
  const int last = fragments.count - 1;
  store(ints(fragments.records[last]), &fragments.records[last]);
  store(floats(fragments.x[last]), &fragments.x[last]);
  store(floats(fragments.y[last]), &fragments.y[last]);
  store(ints(fragments.slots[last]), &fragments.slots[last]);
  PhysicalShader shading(frame, tile, shader, fragments, light);
  for (int first = 0; first <= last; first += kGroup * kLanes) shading.shade_group(first);
}

/// A shadow should hold its object to the floor and stay near it. So it is partly that of the light
/// from high up and partly that of an even sky, its faintest veil is left out, and it fades to a
/// circle.
void shade_ground_row(std::span<const SkyShadow> sky, const Ground& ground, int y,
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
    const SkyVisibility seen = sky_visibility(sky, position, up, up, floats(1));
    const Floats hidden = floats(1) - lerp(seen.specular, floats(1), floats(0.5F)) * seen.open;
    Lanes<float> lanes;
    lanes.set(square(hidden) * floats(1.25F) / (hidden + floats(0.3F)) * square(fade) *
              (floats(3) - fade - fade));
    for (int lane = 0; lane < kLanes; ++lane) shade.row(y)[first + lane].x = lanes[lane];
  }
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
