// How much of the environment reaches a point.

#if defined(PINHOLE_RASTER_PHYSICAL_SKY_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_RASTER_PHYSICAL_SKY_INL_H
#undef PINHOLE_RASTER_PHYSICAL_SKY_INL_H
#else
#define PINHOLE_RASTER_PHYSICAL_SKY_INL_H
#endif

#include "raster/shade/interpolate-inl.h"
#include "raster/shade/shadow-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

/// The shares of the environment that nothing hides from a point.
struct SkyVisibility {
  Floats diffuse;  ///< Of the light on a matte surface.
  Floats open;     ///< Of the sky itself, bright or dark.
  Floats mirror;   ///< Of the light close round the mirror direction.
  Floats rough;    ///< Of the light in the lobe of the roughest surface.
};

/// The share of several lights that is not in shade: a weighted mean, or 1 without any weight.
struct UnshadedMean {
  HWY_INLINE UnshadedMean() : all(floats(1e-20F)), hidden(floats(0)) {}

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
                                                 const Vec3s& mirrored) {
  UnshadedMean diffuse, open, mirror, rough;
  for (const SkyShadow& shadow : sky) {
    const Vec3s to_patch = broadcast(shadow.patch.direction);
    const Floats cosine = at_least(dot(normal, to_patch), 0);
    if (!any(where(cosine > floats(0)))) continue;
    const Floats shade = shade_from<false>(shadow.view, position, normal, to_patch);
    // Even a mirror's lobe must span a few patches.
    const Floats lobe = saturate(dot(mirrored, to_patch) * floats(4) - floats(3));
    const Floats arriving = cosine * floats(shadow.patch.power);
    diffuse.add(arriving, shade);
    open.add(cosine * floats(shadow.patch.solid_angle), shade);
    mirror.add(arriving * (square(lobe) + floats(1e-3F)), shade);
    rough.add(arriving * square(cosine), shade);
  }
  return {diffuse.share(), open.share(), mirror.share(), rough.share()};
}

/// Sets the shares of those points that have a normal.
HWY_NOINLINE inline void measure_sky(std::span<const SkyShadow> sky, bool has_eye,
                                     std::span<SkyPoint> points) {
  for (int next = 0; next < std::ssize(points);) {
    Lanes<std::int32_t> picked;
    int count = 0;
    for (; next < std::ssize(points) && count < kLanes; ++next) {
      if (points[next].normal != glm::vec3(0)) picked.values[count++] = next;
    }
    if (count == 0) return;
    std::fill(picked.values.begin() + count, picked.values.end(), picked[0]);
    Lanes<std::int32_t> halves;
    halves.set(hn::ShiftLeft<1>(picked.get()));
    const auto* const words = reinterpret_cast<const glm::vec4*>(points.data());
    const Vec3s position = xyz(gather_vec4s(words, halves.values.data()));
    const Vec3s normal = xyz(gather_vec4s(words + 1, halves.values.data()));
    const Vec3s sight = has_eye ? direction_of(position) : broadcast({0, 0, -1});
    const SkyVisibility seen =
        sky_visibility(sky, position, normal, sight - normal * (floats(2) * dot(normal, sight)));
    const auto fixed = [](Floats share) HWY_ATTR {
      return round_to_ints(saturate(share) * floats(SkyPoint::kWhole));
    };
    Lanes<std::int32_t> first, second;
    first.set(pair(fixed(seen.diffuse), fixed(seen.open)));
    second.set(pair(fixed(seen.mirror), fixed(seen.rough)));
    for (int lane = 0; lane < count; ++lane) {
      points[picked[lane]].diffuse_open = first[lane];
      points[picked[lane]].mirror_rough = second[lane];
    }
  }
}

/// The four shares of SkyPoint, out of its whole.
HWY_INLINE Vec4s unpack_shares(Ints diffuse_open, Ints mirror_rough) {
  return {to_floats(diffuse_open & ints(0xFFFF)), to_floats(top_bits<16>(diffuse_open)),
          to_floats(mirror_rough & ints(0xFFFF)), to_floats(top_bits<16>(mirror_rough))};
}

HWY_INLINE SkyVisibility visibility_of(const Vec4s& sums, Floats weights) {
  const Floats whole = weights * floats(SkyPoint::kWhole);
  return {sums.x / whole, sums.y / whole, sums.z / whole, sums.w / whole};
}

/// Writes a vector of points for `measure_sky`.
HWY_INLINE void store_points(const Vec3s& position, const Vec3s& normal, SkyPoint* points) {
  std::array<glm::vec3, kLanes> positions, normals;
  hn::StoreInterleaved3(position.x, position.y, position.z, kFloats, &positions[0].x);
  hn::StoreInterleaved3(normal.x, normal.y, normal.z, kFloats, &normals[0].x);
  for (int lane = 0; lane < kLanes; ++lane) points[lane] = {positions[lane], 0, normals[lane], 0};
}

HWY_INLINE SkyVisibility load_shares(const SkyPoint* points) {
  Lanes<std::int32_t> first, second;
  for (int lane = 0; lane < kLanes; ++lane) {
    first.values[lane] = points[lane].diffuse_open;
    second.values[lane] = points[lane].mirror_rough;
  }
  return visibility_of(unpack_shares(first.get(), second.get()), floats(1));
}

/// A mean of the four points of the grid round pixel (x, y), as far as they lie on the same
/// surface. Returns the lanes for which none does.
HWY_INLINE Mask interpolate_sky(const SkyGrid& grid, Floats x, Floats y, const Varying& place,
                                const Vec3s& normal, SkyVisibility& seen) {
  constexpr float kLeastWeight = 0.02F;
  const Floats half = floats(0.5F);
  x = clamp(x * floats(grid.per_pixel.x) - half, 0, grid.size.width - 1.001F);
  y = clamp(y * floats(grid.per_pixel.y) - half, 0, grid.size.height - 1.001F);
  const Ints left = hn::ConvertTo(kInts, x);
  const Ints top = hn::ConvertTo(kInts, y);
  const Floats rightward = x - to_floats(left);
  const Floats downward = y - to_floats(top);
  Lanes<std::int32_t> halves;
  halves.set(hn::ShiftLeft<1>(top * ints(grid.size.width) + left));

  // Lengths are in units of `grid.reach`. Points that are far apart, as on a surface that is seen
  // edge on, get no weight.
  const Floats per_reach = floats(1 / grid.reach);
  const Vec3s cell = xyz(place.per_x) * (per_reach * floats(1 / grid.per_pixel.x));
  const Floats per_farthest = floats(0.25F) / at_least(square(cell.x) + square(cell.y), 1);
  Vec4s sums = with_w(thrice(floats(0)), floats(0));
  Floats weights = floats(0);
  for (int corner = 0; corner < 4; ++corner) {
    const auto* const words =
        reinterpret_cast<const glm::vec4*>(&grid.points[corner / 2 * grid.size.width + corner % 2]);
    const Vec4s there = gather_vec4s(words, halves.values.data());
    const Vec4s facing = gather_vec4s(words + 1, halves.values.data());
    const Vec3s chord = (xyz(there) - xyz(place.value)) * per_reach;
    // On an even curve, a chord is square to the sum of the normals at its ends.
    const Floats step = hn::Abs(dot(chord, xyz(facing) + normal));
    const Floats level = saturate(floats(1.5F) - hn::Max(step, dot(chord, chord) * per_farthest));
    const Floats alike = saturate(dot(xyz(facing), normal) * floats(5) - floats(4));
    const Floats near = (corner % 2 == 1 ? rightward : floats(1) - rightward) *
                        (corner / 2 == 1 ? downward : floats(1) - downward);
    const Floats weight = (near + floats(kLeastWeight)) * level * alike;
    sums = sums + unpack_shares(bits_of(there.w), bits_of(facing.w)) * weight;
    weights = weights + weight;
  }
  seen = visibility_of(sums, at_least(weights, kLeastWeight / 2));
  return where(weights < floats(kLeastWeight / 2));
}

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
