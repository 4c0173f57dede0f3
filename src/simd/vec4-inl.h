// Four words a lane: moving them between memory and vectors, and packing them as colours.

#if defined(PINHOLE_SIMD_VEC4_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_SIMD_VEC4_INL_H
#undef PINHOLE_SIMD_VEC4_INL_H
#else
#define PINHOLE_SIMD_VEC4_INL_H
#endif

#include "simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

/// Four words a lane, which lie together in memory: a vec4.
struct Vec4s {
  Floats x, y, z, w;
};

HWY_INLINE Vec4s operator-(const Vec4s& a, const Vec4s& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w};
}
HWY_INLINE Vec4s operator+(const Vec4s& a, const Vec4s& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
}
HWY_INLINE Vec4s operator*(const Vec4s& a, Floats factor) {
  return {a.x * factor, a.y * factor, a.z * factor, a.w * factor};
}
HWY_INLINE Vec4s product(const Vec4s& a, const Vec4s& b) {
  return {a.x * b.x, a.y * b.y, a.z * b.z, a.w * b.w};
}

/// Transposes each 4×4 block of words.
HWY_INLINE Vec4s transpose(const Vec4s& in) {
  const hn::Repartition<std::uint64_t, decltype(kFloats)> pairs;
  const auto xy_low = hn::BitCast(pairs, hn::InterleaveLower(kFloats, in.x, in.y));
  const auto xy_high = hn::BitCast(pairs, hn::InterleaveUpper(kFloats, in.x, in.y));
  const auto zw_low = hn::BitCast(pairs, hn::InterleaveLower(kFloats, in.z, in.w));
  const auto zw_high = hn::BitCast(pairs, hn::InterleaveUpper(kFloats, in.z, in.w));
  return {hn::BitCast(kFloats, hn::InterleaveLower(pairs, xy_low, zw_low)),
          hn::BitCast(kFloats, hn::InterleaveUpper(pairs, xy_low, zw_low)),
          hn::BitCast(kFloats, hn::InterleaveLower(pairs, xy_high, zw_high)),
          hn::BitCast(kFloats, hn::InterleaveUpper(pairs, xy_high, zw_high))};
}

/// The vec4s of every fourth lane, side by side.
template <class Tag, class Item>
HWY_INLINE hn::Vec<Tag> load_every_fourth(Tag tag, const Item* items, const std::int32_t* indices) {
  if constexpr (hn::MaxLanes(Tag()) == 4) {
    hn::Vec<Tag> vec4;
    hwy::CopyBytes<sizeof vec4>(items + *indices, &vec4);
    return vec4;
  } else {
    const hn::Half<Tag> half;
    return hn::Combine(tag, load_every_fourth(half, items, indices + hn::MaxLanes(half)),
                       load_every_fourth(half, items, indices));
  }
}

/// The sixteen bytes at each lane's item. Loading and transposing them beats four gathers.
template <class Item>
HWY_INLINE Vec4s gather_vec4s(const Item* items, const std::int32_t* indices) {
  return transpose({load_every_fourth(kFloats, items, indices),
                    load_every_fourth(kFloats, items, indices + 1),
                    load_every_fourth(kFloats, items, indices + 2),
                    load_every_fourth(kFloats, items, indices + 3)});
}

HWY_INLINE Vec4s broadcast_vec4(const float* vec4) {
  return {floats(vec4[0]), floats(vec4[1]), floats(vec4[2]), floats(vec4[3])};
}

/// The words that a vector of vec4s takes.
constexpr int kVec4sWords = 4 * kLanes;

/// Lane k's vec4 starts at word `vec4_places()[k]`.
HWY_INLINE void store_vec4s(const Vec4s& vec4s, float* words) {
  const Vec4s rows = transpose(vec4s);
  store(rows.x, words);
  store(rows.y, words + kLanes);
  store(rows.z, words + 2 * kLanes);
  store(rows.w, words + 3 * kLanes);
}
HWY_INLINE Ints vec4_places() {
  const Ints lane = hn::Iota(kInts, 0);
  return (lane & ints(3)) * ints(kLanes) + (lane & ints(~3));
}

/// The channels of RGBA8 words, from 0 to 255.
HWY_INLINE std::array<Ints, 4> unpack_channels(Ints colors) {
  return {colors & ints(255), hn::ShiftRight<8>(colors) & ints(255),
          hn::ShiftRight<16>(colors) & ints(255), top_bits<8>(colors)};
}
HWY_INLINE Vec4s unpack_levels(Ints colors) {
  const std::array<Ints, 4> channels = unpack_channels(colors);
  return {to_floats(channels[0]), to_floats(channels[1]), to_floats(channels[2]),
          to_floats(channels[3])};
}
HWY_INLINE Ints pack_channels(Ints r, Ints g, Ints b, Ints a) {
  return hn::Or3(r, hn::ShiftLeft<8>(g), hn::ShiftLeft<16>(b)) | hn::ShiftLeft<24>(a);
}
/// Rounds levels that lie from 0 to 255, as `round_to_ints` does. Its constant is taken off once,
/// from the packed word.
HWY_INLINE Ints pack_levels(const Vec4s& levels) {
  const Floats shift = floats(kRoundingShift);
  return (bits_of(levels.x + shift) + hn::ShiftLeft<8>(bits_of(levels.y + shift))) +
         (hn::ShiftLeft<16>(bits_of(levels.z + shift)) +
          hn::ShiftLeft<24>(bits_of(levels.w + shift))) -
         (bits_of(shift) + hn::ShiftLeft<8>(bits_of(shift)));
}

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
