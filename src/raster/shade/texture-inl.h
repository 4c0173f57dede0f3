// Texture filtering, one pixel a lane. Texels are mixed with 8-bit weights, like a GPU's.

#if defined(PINHOLE_RASTER_SHADE_TEXTURE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_RASTER_SHADE_TEXTURE_INL_H
#undef PINHOLE_RASTER_SHADE_TEXTURE_INL_H
#else
#define PINHOLE_RASTER_SHADE_TEXTURE_INL_H
#endif

#include "raster/cover/setup-inl.h"
#include "raster/shade/srgb-inl.h"
#include "raster/shader.hpp"
#include "simd/vec4-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

/// Texture coordinates, and how they change from one pixel to the next.
struct TexturePoint {
  Floats u, v;
  Slopes u_slopes, v_slopes;

  /// Member by member: a whole struct may be copied in half vectors, which stalls the next loads.
  HWY_INLINE void set(Floats new_u, Floats new_v, Floats u_per_x, Floats u_per_y, Floats v_per_x,
                      Floats v_per_y) {
    u = new_u;
    v = new_v;
    u_slopes.per_x = u_per_x;
    u_slopes.per_y = u_per_y;
    v_slopes.per_x = v_per_x;
    v_slopes.per_y = v_per_y;
  }
};

/// Two channels of a colour in the 16-bit halves of each lane.
using ChannelPairs = hn::Vec<hn::Repartition<std::int16_t, decltype(kInts)>>;
constexpr hn::DFromV<ChannelPairs> kChannelPairs;

struct Texels {
  ChannelPairs red_blue, green_alpha;
};

HWY_INLINE Texels split_channels(Floats rgba8) {
  const hn::RebindToUnsigned<decltype(kChannelPairs)> halves;
  return {hn::BitCast(kChannelPairs, bits_of(rgba8) & ints(0x00FF00FF)),
          hn::BitCast(kChannelPairs, hn::ShiftRight<8>(hn::BitCast(halves, rgba8)))};
}

HWY_INLINE Ints join_channels(const Texels& texels) {
  return hn::BitCast(kInts, texels.red_blue | hn::ShiftLeft<8>(texels.green_alpha));
}

/// The last eight bits of a number, as a share out of 2¹⁵ for both halves.
HWY_INLINE ChannelPairs weight_from(Ints fixed_point) {
  // The lane's first byte goes to its second and its fourth, and zero to the others.
  const Ints first_byte = hn::ShiftLeft<2>(hn::Iota(kInts, 0) & ints(3));
  const Ints sources = first_byte * ints(0x01000100) | ints(0x00800080);
  const hn::RebindToUnsigned<decltype(kChannelPairs)> halves;
  return hn::BitCast(kChannelPairs, hn::ShiftRight<1>(hn::BitCast(
                                        halves, hn::TableLookupBytesOr0(fixed_point, sources))));
}

HWY_INLINE Texels mix(const Texels& from, const Texels& to, ChannelPairs weight) {
  return {from.red_blue + hn::MulFixedPoint15(to.red_blue - from.red_blue, weight),
          from.green_alpha + hn::MulFixedPoint15(to.green_alpha - from.green_alpha, weight)};
}

/// Into 0 to 1.
HWY_INLINE Floats wrap(Floats coordinate, Wrap mode) {
  if (mode == Wrap::repeat) coordinate = coordinate - hn::Floor(coordinate);
  if (mode == Wrap::mirror) {
    const Floats twice = coordinate - hn::Floor(coordinate * floats(0.5F)) * floats(2);
    coordinate = floats(1) - hn::Abs(twice - floats(1));
  }
  return clamp(coordinate, 0, 1);
}

/// log₂ of the texels that one pixel spans, in 1/256. A float's bits are a piecewise linear
/// logarithm, which is within 0.05 of a level.
HWY_INLINE Ints level_of_detail(const TexturePoint& point, Size size) {
  const Floats width = floats(static_cast<float>(size.width));
  const Floats height = floats(static_cast<float>(size.height));
  const Floats ux = point.u_slopes.per_x * width, vx = point.v_slopes.per_x * height;
  const Floats uy = point.u_slopes.per_y * width, vy = point.v_slopes.per_y * height;
  const Floats squared = hn::Max(ux * ux + vx * vx, at_least(uy * uy + vy * vy, 1));
  return hn::ShiftRight<16>(bits_of(squared) - bits_of(floats(1)));
}

/// What is settled for a pixel before any level is read.
struct TextureLookup {
  Floats u, v;         ///< Wrapped.
  Ints detail;         ///< In 1/256 level.
  Ints fraction_mask;  ///< Keeps a position's fraction, unless the nearest texel is wanted.
};

/// A map's settings, read once for many points.
class TextureSampler {
 public:
  HWY_INLINE explicit TextureSampler(const BoundMap& bound)
      : wrap_u(bound.map->wrap_u),
        wrap_v(bound.map->wrap_v),
        size(bound.mipmaps->levels().front()),
        is_seamless(wrap_u == Wrap::repeat && wrap_v == Wrap::repeat &&
                    bound.map->minify == Filter::linear && bound.map->magnify == Filter::linear &&
                    bound.map->mip != MipFilter::nearest) {
    const TextureMap& map = *bound.map;
    const int levels = static_cast<int>(bound.mipmaps->levels().size());
    most_detail_ = ints(map.mip == MipFilter::none ? 0 : (levels - 1) << 8);
    dropped_detail_ = ints(map.mip == MipFilter::nearest ? 255 : 0);
    minifying_ = ints(map.minify == Filter::nearest ? ~255 : ~0);
    magnifying_ = ints(map.magnify == Filter::nearest ? ~255 : ~0);
  }

  HWY_INLINE TextureLookup look_up(const TexturePoint& point) const {
    const Ints detail = level_of_detail(point, size);
    if (is_seamless) {
      return {wrap(point.u, Wrap::repeat), wrap(point.v, Wrap::repeat),
              hn::Min(detail, most_detail_), minifying_};
    }
    return {
        wrap(point.u, wrap_u), wrap(point.v, wrap_v),
        hn::Min(hn::AndNot(dropped_detail_, detail + (dropped_detail_ & ints(128))), most_detail_),
        select(detail > ints(0), minifying_, magnifying_)};
  }

  const Wrap wrap_u, wrap_v;
  const Size size;
  const bool is_seamless;  ///< As by default: it repeats, and nothing snaps to a texel or a level.

 private:
  Ints most_detail_, dropped_detail_, minifying_, magnifying_;
};

HWY_INLINE TextureLookup look_up(const BoundMap& bound, const TexturePoint& point) {
  return TextureSampler(bound).look_up(point);
}

/// The position among a level's texel centres, in 1/256 texel. `side` is in 1/256 texel too.
HWY_INLINE Ints texel_position(Floats wrapped, Ints side, Wrap mode, Ints fraction_mask) {
  // Filtering starts half a texel back, and under `repeat` it may reach into the border.
  const Ints overhang = ints(mode == Wrap::repeat ? 128 : 0);
  const Ints position = round_to_ints(wrapped * to_floats(side)) - (fraction_mask & ints(128));
  return hn::Clamp(position, hn::Neg(overhang), side + (overhang - ints(256))) & fraction_mask;
}

/// The 2×2 texels to read from one level, and their weights.
struct Taps {
  Lanes<std::int32_t> columns;
  ChannelPairs toward_right, toward_lower;
};

/// One level of the mipmaps in each lane.
struct MipLevel {
  HWY_INLINE MipLevel(const Mipmaps& mipmaps, Size base, Ints level)
      : width(hn::Max(ints(base.width) >> level, ints(1))),
        height(hn::Max(ints(base.height) >> level, ints(1))),
        stride(width + ints(2)),
        first_texel(look_up(mipmaps.first_columns(), level) + stride + ints(1)) {}

  Ints width, height, stride, first_texel;
};

HWY_INLINE void find_taps(const TextureSampler& sampler, const TextureLookup& lookup,
                          const MipLevel& level, Taps& taps) {
  const auto position = [&](Floats wrapped, Ints texels, Wrap mode) HWY_ATTR {
    const Ints side = hn::ShiftLeft<8>(texels);
    return sampler.is_seamless ? round_to_ints(wrapped * to_floats(side)) - ints(128)
                               : texel_position(wrapped, side, mode, lookup.fraction_mask);
  };
  const Ints x = position(lookup.u, level.width, sampler.wrap_u);
  const Ints y = position(lookup.v, level.height, sampler.wrap_v);
  taps.columns.set((level.first_texel + hn::ShiftRight<8>(x)) +
                   hn::ShiftRight<8>(y) * level.stride);
  taps.toward_right = weight_from(x);
  taps.toward_lower = weight_from(y);
}

/// Asks for the texels of every other lane. Neighbours often share a cache line.
HWY_INLINE void prefetch(const Mipmaps::Column* columns, const Taps& taps, int first_lane) {
  for (int lane = first_lane; lane < kLanes; lane += 2) {
    __builtin_prefetch(columns + taps.columns[lane]);
  }
}

HWY_INLINE Texels filter(const Mipmaps::Column* columns, const Taps& taps) {
  const Vec4s texels = gather_vec4s(columns, taps.columns.values.data());
  const Texels left = mix(split_channels(texels.x), split_channels(texels.y), taps.toward_lower);
  const Texels right = mix(split_channels(texels.z), split_channels(texels.w), taps.toward_lower);
  return mix(left, right, taps.toward_right);
}

/// Mixes texels as they are stored. Gives RGBA8 words for at most `Most` vectors of points.
template <std::size_t Most>
HWY_NOINLINE void sample_texture(const BoundMap& bound,
                                 const std::array<TexturePoint, Most>& points, int count,
                                 std::array<Ints, Most>& colors) {
  const TextureSampler sampler(bound);
  std::array<TextureLookup, Most> lookups;
  Ints between_levels = ints(0);
  Ints least = ints(INT32_MAX);
  Ints most = ints(0);
  for (int i = 0; i < count; ++i) {
    lookups[i] = sampler.look_up(points[i]);
    between_levels = between_levels | lookups[i].detail;
    least = hn::Min(least, lookups[i].detail);
    most = hn::Max(most, lookups[i].detail);
  }
  const bool is_between = any((between_levels & ints(255)) > ints(0));
  const Ints finest = hn::ShiftRight<8>(hn::MinOfLanes(kInts, least));
  const bool share_levels = !any(hn::ShiftRight<8>(most) > finest);

  // The texels of each level are asked for while there is other work to do.
  const Mipmaps& mipmaps = *bound.mipmaps;
  const Mipmaps::Column* columns = mipmaps.columns(hn::GetLane(finest)).data();
  std::array<std::array<Taps, Most>, 2> taps;
  for (int coarser = is_between ? 1 : 0; coarser >= 0; --coarser) {
    const auto find_all = [&](const auto& level_of) HWY_ATTR {
      for (int i = 0; i < count; ++i) {
        find_taps(sampler, lookups[i], level_of(i), taps[coarser][i]);
        prefetch(columns, taps[coarser][i], 0);
      }
    };
    if (share_levels) {
      const MipLevel level(mipmaps, sampler.size, finest + ints(coarser));
      find_all([&](int /*i*/) HWY_ATTR { return level; });
    } else {
      find_all([&](int i) HWY_ATTR {
        return MipLevel(mipmaps, sampler.size,
                        hn::ShiftRight<8>(lookups[i].detail + ints(coarser * 255)));
      });
    }
  }
  if (!is_between) {
    for (int i = 0; i < count; ++i) colors[i] = join_channels(filter(columns, taps[0][i]));
    return;
  }
  std::array<Texels, Most> blurred;
  for (int i = 0; i < count; ++i) {
    prefetch(columns, taps[0][i], 1);
    blurred[i] = filter(columns, taps[1][i]);
  }
  for (int i = 0; i < count; ++i) {
    colors[i] =
        join_channels(mix(filter(columns, taps[0][i]), blurred[i], weight_from(lookups[i].detail)));
  }
}

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
