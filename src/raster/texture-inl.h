// Texture filtering, one pixel a lane. Texels are mixed as stored, with 8-bit weights like a GPU's.

#if defined(PINHOLE_RASTER_TEXTURE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_RASTER_TEXTURE_INL_H
#undef PINHOLE_RASTER_TEXTURE_INL_H
#else
#define PINHOLE_RASTER_TEXTURE_INL_H
#endif

#include "pinhole/texture.hpp"
#include "raster/setup-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

/// Texture coordinates, and how they change from one pixel to the next.
struct TexturePoint {
  Floats u, v;
  Slopes u_slopes, v_slopes;
};

/// Two channels of a colour in the 16-bit halves of each lane.
using ChannelPairs = hn::Vec<hn::Repartition<std::uint16_t, decltype(kInts)>>;
constexpr hn::DFromV<ChannelPairs> kChannelPairs;

struct Texels {
  ChannelPairs red_blue, green_alpha;
};

HWY_INLINE Texels split_channels(Floats rgba8) {
  const ChannelPairs words = hn::BitCast(kChannelPairs, rgba8);
  return {words & hn::Set(kChannelPairs, 255), hn::ShiftRight<8>(words)};
}

/// `weight` is the share of `to`, out of 256. Differences wrap around, and the sum undoes that.
HWY_INLINE Texels mix(const Texels& from, const Texels& to, Ints weight) {
  const ChannelPairs share = hn::BitCast(kChannelPairs, weight | hn::ShiftLeft<16>(weight));
  const ChannelPairs half = hn::Set(kChannelPairs, 128);
  const ChannelPairs low_byte = hn::Set(kChannelPairs, 255);
  return {
      (from.red_blue + hn::ShiftRight<8>((to.red_blue - from.red_blue) * share + half)) & low_byte,
      (from.green_alpha + hn::ShiftRight<8>((to.green_alpha - from.green_alpha) * share + half)) &
          low_byte};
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
  const Floats squared = hn::Max(at_least(ux * ux + vx * vx, 1), at_least(uy * uy + vy * vy, 1));
  return hn::ShiftRight<16>(bits_of(squared) - bits_of(floats(1)));
}

/// The position among a level's texel centres, in 1/256 texel.
HWY_INLINE Ints texel_position(Floats wrapped, Ints side, Wrap mode, Mask nearest) {
  const Ints last = hn::ShiftLeft<8>(side - ints(1));
  const Ints from_border = round_to_ints(wrapped * to_floats(hn::ShiftLeft<8>(side)));
  const Ints between = from_border - ints(128);
  return select(nearest, hn::Min(from_border & ints(~255), last),
                mode == Wrap::repeat ? between : hn::Clamp(between, ints(0), last));
}

/// The 2×2 texels to read from one level, and their weights.
struct Footprint {
  Lanes<std::int32_t> columns;
  Ints toward_right, toward_lower;
};

HWY_INLINE void find_footprint(const TextureMap& map, Ints level, Floats u, Floats v, Mask nearest,
                               Footprint& footprint) {
  const Size base = map.texture->levels().front();
  const Ints width = hn::Max(ints(base.width) >> level, ints(1));
  const Ints x = texel_position(u, width, map.wrap_u, nearest);
  const Ints y =
      texel_position(v, hn::Max(ints(base.height) >> level, ints(1)), map.wrap_v, nearest);
  footprint.columns.set(look_up(map.texture->first_columns(), level) +
                        (hn::ShiftRight<8>(y) + ints(1)) * (width + ints(2)) +
                        hn::ShiftRight<8>(x) + ints(1));
  footprint.toward_right = x & ints(255);
  footprint.toward_lower = y & ints(255);
}

/// Where a pixel reads a texture: in two levels, with the share of the coarser out of 256.
struct TextureReads {
  Footprint finer, coarser;
  Ints toward_coarser;
};

HWY_INLINE void plan_reads(const TextureMap& map, const TexturePoint& point, TextureReads& reads) {
  const std::vector<Size>& levels = map.texture->levels();
  Ints detail = level_of_detail(point, levels.front());
  const Mask minified = detail > ints(0);
  const Mask nearest = hn::Or(map.minify == Filter::nearest ? minified : no_lanes(),
                              map.magnify == Filter::nearest ? hn::Not(minified) : no_lanes());
  if (map.mip == MipFilter::nearest) detail = (detail + ints(128)) & ints(~255);
  const int last_level = map.mip == MipFilter::none ? 0 : static_cast<int>(levels.size()) - 1;
  detail = hn::Min(detail, ints(last_level << 8));

  const Floats u = wrap(point.u, map.wrap_u);
  const Floats v = wrap(point.v, map.wrap_v);
  find_footprint(map, hn::ShiftRight<8>(detail), u, v, nearest, reads.finer);
  reads.toward_coarser = detail & ints(255);
  if (any(reads.toward_coarser > ints(0))) {
    find_footprint(map, hn::ShiftRight<8>(detail + ints(255)), u, v, nearest, reads.coarser);
  }
}

HWY_INLINE Texels filter(const Texture::Column* columns, const Footprint& footprint) {
  const Quads texels = gather_quads(columns, footprint.columns.values.data());
  const Texels left =
      mix(split_channels(texels.x), split_channels(texels.y), footprint.toward_lower);
  const Texels right =
      mix(split_channels(texels.z), split_channels(texels.w), footprint.toward_lower);
  return mix(left, right, footprint.toward_right);
}

/// RGBA8 words.
HWY_INLINE Ints read_texels(const Texture::Column* columns, const TextureReads& reads) {
  Texels texels = filter(columns, reads.finer);
  if (any(reads.toward_coarser > ints(0))) {
    texels = mix(texels, filter(columns, reads.coarser), reads.toward_coarser);
  }
  return hn::BitCast(kInts, texels.red_blue | hn::ShiftLeft<8>(texels.green_alpha));
}

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
