// Reads a physical material's maps, in linear light. They are large and many, so they are read from
// the mipmaps' own images, and maps that lie alike on a mesh share the work of finding their
// texels.

#if defined(PINHOLE_RASTER_PHYSICAL_MAPS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_RASTER_PHYSICAL_MAPS_INL_H
#undef PINHOLE_RASTER_PHYSICAL_MAPS_INL_H
#else
#define PINHOLE_RASTER_PHYSICAL_MAPS_INL_H
#endif

#include <cstring>
#include <span>
#include <tuple>

#include "raster/shade/levels-inl.h"
#include "raster/shade/texture-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

/// What a level of 255 becomes, for finer mixing.
constexpr int kFullChannel = 255 << 7;

/// Whether two maps have the same size, uvs and filters, and so are read at the same texels.
HWY_INLINE bool lie_alike(const BoundMap& one, const BoundMap& other) {
  const auto placing = [](const BoundMap& bound) {
    const TextureMap& map = *bound.map;
    return std::tie(map.wrap_u, map.wrap_v, map.magnify, map.minify, map.mip, map.uv_set,
                    map.texture_from_uv, bound.mipmaps->levels().front());
  };
  return placing(one) == placing(other);
}

/// `decode_srgb`, out of kFullChannel.
HWY_INLINE ChannelPairs decoded(ChannelPairs encoded) {
  constexpr auto kCurve = [] {
    std::array<std::int16_t, kDecodeSrgb.size()> curve{};
    float scale = kFullChannel;
    for (std::size_t power = 0; power < curve.size(); ++power, scale *= 256.0F / 255) {
      curve[power] = static_cast<std::int16_t>(kDecodeSrgb[power] * scale);
    }
    return curve;
  }();
  const auto all_of = [](std::int16_t value) HWY_ATTR { return hn::Set(kChannelPairs, value); };
  ChannelPairs curved = all_of(kCurve.back());
  for (std::size_t power = kCurve.size() - 1; power > 0; --power) {
    curved = hn::MulFixedPoint15(curved, encoded) + all_of(kCurve[power - 1]);
  }
  return hn::IfThenElse(encoded < all_of(static_cast<std::int16_t>(0.04045F * kFullChannel)),
                        hn::MulFixedPoint15(encoded, all_of(static_cast<int>(32768 / 12.92F))),
                        curved);
}

HWY_INLINE Texels light_of(Ints rgba8, Encoding encoding) {
  const Ints channels = ints(kFullChannel * 0x10001);
  const ChannelPairs red_blue = hn::BitCast(kChannelPairs, hn::ShiftLeft<7>(rgba8) & channels);
  const ChannelPairs green_alpha = hn::BitCast(kChannelPairs, top_bits<31>(rgba8) & channels);
  if (encoding == Encoding::as_stored) return {red_blue, green_alpha};
  return {decoded(red_blue), hn::OddEven(green_alpha, decoded(green_alpha))};
}

/// `load_every_fourth`, for vec4s that lie as two pairs of words.
template <class Tag>
HWY_INLINE hn::Vec<Tag> load_squares(Tag tag, const float* upper, const float* lower,
                                     const std::int32_t* places) {
  const hn::Half<Tag> half;
  if constexpr (hn::MaxLanes(Tag()) == 4) {
    const hn::Repartition<double, Tag> pairs;
    std::array<double, 2> rows;
    std::memcpy(&rows[0], upper + *places, sizeof(double));
    std::memcpy(&rows[1], lower + *places, sizeof(double));
    return hn::BitCast(
        tag, hn::InterleaveLower(pairs, hn::Set(pairs, rows[0]), hn::Set(pairs, rows[1])));
  } else {
    return hn::Combine(tag, load_squares(half, upper, lower, places + hn::MaxLanes(half)),
                       load_squares(half, upper, lower, places));
  }
}

class MapReader {
 public:
  /// Works out which texels to read. That serves any map that lies like this one.
  HWY_NOINLINE void aim(const BoundMap& bound, const Group<TexturePoint>& points, int count) {
    vectors_ = count;
    count_ = 0;
    Group<TextureLookup> lookups;
    Ints finest = ints(INT32_MAX);
    Ints coarsest = ints(0);
    for (int i = 0; i < count; ++i) {
      lookups[i] = look_up(bound, points[i]);
      finest = hn::Min(finest, lookups[i].detail);
      coarsest = hn::Max(coarsest, lookups[i].detail);
    }
    first_level_ = hn::GetLane(hn::MinOfLanes(kInts, finest)) >> 8;
    last_level_ = (hn::GetLane(hn::MaxOfLanes(kInts, coarsest)) + 255) >> 8;
    for (int level = first_level_; level <= last_level_; ++level) {
      for (int i = 0; i < count; ++i) add_read(bound, lookups[i], i, level);
      ends_[level] = count_;
    }
  }

  HWY_NOINLINE void prefetch(const Mipmaps& mipmaps) const {
    for (int level = first_level_, k = 0; level <= last_level_; ++level) {
      const Rows rows(mipmaps.level(level));
      for (; k < ends_[level]; ++k) reads_[k].prefetch(rows);
    }
  }

  /// Gives channels from 0 to 1.
  HWY_NOINLINE void read(const Mipmaps& mipmaps, Vec4s* channels) const {
    const Encoding encoding = mipmaps.encoding();
    Group<Texels> mixed;
    for (int i = 0; i < vectors_; ++i) mixed[i] = light_of(ints(0), Encoding::as_stored);
    for (int level = first_level_, first = 0; level <= last_level_; first = ends_[level++]) {
      const Rows rows(mipmaps.level(level));
      const std::span reads(&reads_[first], ends_[level] - first);
      Group<Vec4s> found;
      for (std::size_t k = 0; k < reads.size(); ++k) found[k] = fetch(rows, reads[k]);
      for (std::size_t k = 0; k < reads.size(); ++k) {
        const Read& read = reads[k];
        const auto row = [&](Floats left, Floats right) HWY_ATTR {
          return mix(light_of(bits_of(left), encoding), light_of(bits_of(right), encoding),
                     read.toward_right);
        };
        const Texels filtered =
            mix(row(found[k].x, found[k].y), row(found[k].z, found[k].w), read.toward_lower);
        Texels& sum = mixed[read.vector];
        sum = {sum.red_blue + hn::MulFixedPoint15(sum.red_blue - filtered.red_blue, read.share),
               sum.green_alpha +
                   hn::MulFixedPoint15(sum.green_alpha - filtered.green_alpha, read.share)};
      }
    }
    for (int i = 0; i < vectors_; ++i) {
      const Ints red_blue = hn::BitCast(kInts, mixed[i].red_blue);
      const Ints green_alpha = hn::BitCast(kInts, mixed[i].green_alpha);
      channels[i] = Vec4s{to_floats(red_blue & ints(0xFFFF)), to_floats(green_alpha & ints(0xFFFF)),
                          to_floats(top_bits<16>(red_blue)), to_floats(top_bits<16>(green_alpha))} *
                    floats(1.0F / kFullChannel);
    }
  }

 private:
  /// A level's texels as words, from its first row on and from its second.
  struct Rows {
    HWY_INLINE explicit Rows(const Image& level)
        : upper(reinterpret_cast<const float*>(level.pixels().data())),
          lower(upper + level.width()) {}

    const float *upper, *lower;
  };

  /// A vector's 2×2 texels in one level.
  struct Read {
    Lanes<std::int32_t> top_left;
    Ints to_right, to_lower;
    ChannelPairs toward_right, toward_lower;
    /// How far it replaces the finer levels, negated: 16 bits hold −1 but not 1.
    ChannelPairs share;
    int vector;
    bool wraps;  ///< Whether a lane starts in the last column or the last row.

    /// Lanes mostly lie in rows of four pixels, and the middle two share cache lines with the ends.
    HWY_INLINE void prefetch(const Rows& rows) const {
      for (int first = 0; first < kLanes; first += 4) {
        for (const int lane : {first, first + 3}) {
          __builtin_prefetch(rows.upper + top_left[lane]);
          __builtin_prefetch(rows.lower + top_left[lane]);
        }
      }
    }
  };

  /// Lists a vector's read of one level, unless no lane needs that level.
  HWY_INLINE void add_read(const BoundMap& bound, const TextureLookup& lookup, int vector,
                           int level) {
    const Ints past = ints(level << 8) - lookup.detail;
    if (!any(hn::Abs(past) < ints(256))) return;
    const Ints share = hn::Clamp(past - ints(256), ints(-256), ints(0));
    const auto [width, height] = bound.mipmaps->levels()[level];
    const Ints x =
        texel_position(lookup.u, ints(width << 8), bound.map->wrap_u, lookup.fraction_mask);
    const Ints y =
        texel_position(lookup.v, ints(height << 8), bound.map->wrap_v, lookup.fraction_mask);
    const auto neighbours = [](Ints position, int side) HWY_ATTR {
      const Ints first = hn::ShiftRight<8>(position);
      return std::array{select(first < ints(0), ints(side - 1), first),
                        hn::IfThenElseZero(first < ints(side - 1), first + ints(1))};
    };
    const auto columns = neighbours(x, width);
    const auto rows = neighbours(y, height);
    Read& read = reads_[count_++];
    read.top_left.set(rows[0] * ints(width) + columns[0]);
    read.to_right = columns[1] - columns[0];
    read.to_lower = (rows[1] - rows[0]) * ints(width);
    read.wraps = any(hn::Min(read.to_right, read.to_lower) < ints(1));
    read.toward_right = weight_from(x);
    read.toward_lower = weight_from(y);
    read.share = hn::ShiftLeft<7>(hn::BitCast(kChannelPairs, pair(share, share)));
    read.vector = vector;
  }

  /// The upper left, upper right, lower left and lower right texels.
  static HWY_INLINE Vec4s fetch(const Rows& rows, const Read& read) {
    if (HWY_UNLIKELY(read.wraps)) {
      const auto at = [&](Ints way) HWY_ATTR {
        return hn::GatherIndex(kFloats, rows.upper, read.top_left.get() + way);
      };
      return {at(ints(0)), at(read.to_right), at(read.to_lower), at(read.to_lower + read.to_right)};
    }
    const auto every_fourth = [&](int lane) HWY_ATTR {
      return load_squares(kFloats, rows.upper, rows.lower, &read.top_left.values[lane]);
    };
    return transpose({every_fourth(0), every_fourth(1), every_fourth(2), every_fourth(3)});
  }

  static constexpr int kMostLevels = 16;

  int vectors_ = 0;
  int count_ = 0;
  int first_level_ = 0;
  int last_level_ = 0;
  std::array<int, kMostLevels> ends_;  ///< Of each level's reads.
  std::array<Read, kGroup * kMostLevels + 1> reads_;
};

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
