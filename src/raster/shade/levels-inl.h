// Filters images of floats, one point a lane.

#if defined(PINHOLE_RASTER_SHADE_LEVELS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_RASTER_SHADE_LEVELS_INL_H
#undef PINHOLE_RASTER_SHADE_LEVELS_INL_H
#else
#define PINHOLE_RASTER_SHADE_LEVELS_INL_H
#endif

#include "light/light_levels.hpp"
#include "simd/math-inl.h"
#include "simd/vec3-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

/// Physical shading takes each step for this many vectors before the next, so that the waits for
/// divisions and for memory overlap.
constexpr int kGroup = 64 / kLanes;

template <class T>
using Group = std::array<T, kGroup>;

/// The four texels round a place.
struct TexelSquare {
  /// (x, y) counts from the centre of `first`, and is not negative.
  HWY_INLINE void set(Ints first, Ints stride, Floats x, Floats y) {
    const Ints left = hn::ConvertTo(kInts, x);
    const Ints top = hn::ConvertTo(kInts, y);
    rightward = x - to_floats(left);
    downward = y - to_floats(top);
    upper.set(first + top * stride + left);
    lower.set(upper.get() + stride);
  }

  /// u and v run from 0 to 1 over the image.
  HWY_INLINE void set(const LightLevels& levels, Ints level, Floats u, Floats v) {
    const Ints width = look_up(levels.widths, level);
    set(look_up(levels.first, level), width + ints(2),
        saturate(u) * to_floats(width) + floats(0.5F),
        saturate(v) * to_floats(look_up(levels.heights, level)) + floats(0.5F));
  }

  /// A texel of three floats gives nonsense in w.
  template <class Texel>
  HWY_INLINE Vec4s mix(const Texel* texels) const {
    return transpose({every_fourth<0>(texels), every_fourth<1>(texels), every_fourth<2>(texels),
                      every_fourth<3>(texels)});
  }

  Lanes<std::int32_t> upper, lower;
  Floats rightward, downward;

 private:
  template <int Lane, class Texel>
  HWY_INLINE Floats every_fourth(const Texel* texels) const {
    const auto row = [&](const Lanes<std::int32_t>& left) HWY_ATTR {
      return lerp(load_every_fourth(kFloats, texels, &left.values[Lane]),
                  load_every_fourth(kFloats, texels + 1, &left.values[Lane]),
                  hn::Broadcast<Lane>(rightward));
    };
    return lerp(row(upper), row(lower), hn::Broadcast<Lane>(downward));
  }
};

/// A place in a LightLevels, which may lie between two levels.
struct LevelPoint {
  Floats level, u, v;
};

/// For at most a group.
HWY_NOINLINE inline void sample_levels(const LightLevels& levels, const LevelPoint* points,
                                       int count, Vec4s* light) {
  Group<TexelSquare> squares;
  Group<Ints> finer;
  Group<Floats> shares;
  Mask is_between = no_lanes();
  for (int i = 0; i < count; ++i) {
    const Floats level = clamp(points[i].level, 0, static_cast<float>(levels.count - 1));
    finer[i] = hn::ConvertTo(kInts, level);
    shares[i] = level - to_floats(finer[i]);
    is_between = hn::Or(is_between, where(shares[i] > floats(0)));
    squares[i].set(levels, finer[i], points[i].u, points[i].v);
  }
  for (int i = 0; i < count; ++i) light[i] = squares[i].mix(levels.texels.data());
  if (!any(is_between)) return;
  for (int i = 0; i < count; ++i) {
    squares[i].set(levels, hn::Min(finer[i] + ints(1), ints(levels.count - 1)), points[i].u,
                   points[i].v);
  }
  for (int i = 0; i < count; ++i) {
    light[i] = lerp(light[i], squares[i].mix(levels.texels.data()), shares[i]);
  }
}

HWY_INLINE Vec4s sample_levels(const LightLevels& levels, const LevelPoint& point) {
  Vec4s light;
  sample_levels(levels, &point, 1, &light);
  return light;
}

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
