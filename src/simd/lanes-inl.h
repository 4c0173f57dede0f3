// The vector types of the kernels, and the few operations on them that Highway lacks.

#if defined(PINHOLE_SIMD_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_SIMD_LANES_INL_H
#undef PINHOLE_SIMD_LANES_INL_H
#else
#define PINHOLE_SIMD_LANES_INL_H
#endif

#include <array>
#include <cstdint>

#include "simd/splat-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, 16> kFloats;
constexpr hn::CappedTag<std::int32_t, 16> kInts;
constexpr hn::CappedTag<std::uint32_t, 16> kWords;
/// 4, 8 or 16.
constexpr int kLanes = static_cast<int>(hn::MaxLanes(kFloats));

using Floats = hn::Vec<decltype(kFloats)>;
using Ints = hn::Vec<decltype(kInts)>;
using Mask = hn::Mask<decltype(kInts)>;

HWY_INLINE Floats floats(float value) {
  return hn::Set(kFloats, value);
}
HWY_INLINE Ints ints(std::int32_t value) {
  return hn::Set(kInts, value);
}
HWY_INLINE Floats load(const float* from) {
  return hn::LoadU(kFloats, from);
}
HWY_INLINE Ints load(const std::int32_t* from) {
  return hn::LoadU(kInts, from);
}
/// Of indices or packed colours.
template <class Word>
HWY_INLINE Ints load_words(const Word* from) {
  static_assert(sizeof(Word) == sizeof(std::int32_t));
  const hn::Repartition<std::uint8_t, decltype(kInts)> bytes;
  return hn::BitCast(kInts, hn::LoadU(bytes, reinterpret_cast<const std::uint8_t*>(from)));
}
HWY_INLINE void store(Floats values, float* to) {
  hn::StoreU(values, kFloats, to);
}
HWY_INLINE void store(Ints values, std::int32_t* to) {
  hn::StoreU(values, kInts, to);
}

HWY_INLINE Floats to_floats(Ints values) {
  return hn::ConvertTo(kFloats, values);
}
HWY_INLINE Floats bits_as_floats(Ints bits) {
  return hn::BitCast(kFloats, bits);
}
HWY_INLINE Ints bits_of(Floats values) {
  return hn::BitCast(kInts, values);
}
/// Shifts zeros in, whatever the sign.
template <int Bits>
HWY_INLINE Ints top_bits(Ints words) {
  return hn::BitCast(kInts, hn::ShiftRight<32 - Bits>(hn::BitCast(kWords, words)));
}

/// Adding this leaves a float whose last bit is worth one, so the addition does the rounding.
constexpr float kRoundingShift = 0x1p23F + 0x1p21F;

/// To nearest, ties to even, for values from −2²¹ to 3 · 2²¹.
HWY_INLINE Ints round_to_ints(Floats values) {
  const Floats shift = floats(kRoundingShift);
  return bits_of(values + shift) - bits_of(shift);
}

/// NaN gives `low`. Keep the operands in this order: with NaN second, machines disagree.
HWY_INLINE Floats at_least(Floats values, float low) {
  return hn::Max(values, floats(low));
}
HWY_INLINE Floats clamp(Floats values, float low, float high) {
  return hn::Min(at_least(values, low), floats(high));
}

/// Highway keeps masks of floats and of integers apart; here all masks are of integers.
HWY_INLINE Mask where(hn::Mask<decltype(kFloats)> mask) {
  return hn::RebindMask(kInts, mask);
}
HWY_INLINE Floats select(Mask mask, Floats yes, Floats no) {
  return hn::IfThenElse(hn::RebindMask(kFloats, mask), yes, no);
}
HWY_INLINE Ints select(Mask mask, Ints yes, Ints no) {
  return hn::IfThenElse(mask, yes, no);
}
HWY_INLINE Mask no_lanes() {
  return hn::FirstN(kInts, 0);
}
HWY_INLINE Mask all_lanes() {
  return hn::Not(no_lanes());
}
/// Highway's Iota goes through memory, lane by lane, unless it starts from a constant.
HWY_INLINE Ints counting_from(int first) {
  return hn::Iota(kInts, 0) + ints(first);
}
/// The lanes from `first` up to but not including `end`; either may lie outside the vector.
HWY_INLINE Mask lanes_between(int first, int end) {
  const Ints lane = hn::Iota(kInts, 0);
  return hn::AndNot(lane < ints(first), lane < ints(end));
}
HWY_INLINE bool any(Mask mask) {
  return !hn::AllFalse(kInts, mask);
}
HWY_INLINE bool all(Mask mask) {
  return hn::AllTrue(kInts, mask);
}
HWY_INLINE bool all_equal(Ints values) {
  return all(values == ints(hn::GetLane(values)));
}
/// Bit k is lane k.
HWY_INLINE unsigned lane_bits(Mask mask) {
  std::array<std::uint8_t, 8> bytes{};
  hn::StoreMaskBits(kInts, mask, bytes.data());
  return bytes[0] | bytes[1] << 8;
}

/// A vector in memory, for reading single lanes.
template <class T>
struct alignas(sizeof(Ints)) Lanes {
  std::array<T, kLanes> values;

  HWY_INLINE T operator[](int lane) const { return values[lane]; }
  template <class Vector>
  HWY_INLINE void set(Vector vector) {
    store(vector, values.data());
  }
  HWY_INLINE auto get() const { return load(values.data()); }
};

/// A lane number for each of eight lanes, for each of their masks.
using LaneTable = std::array<std::array<std::uint8_t, 8>, 256>;

/// With `packs`, the lanes of the mask in order; otherwise, how many of them precede each lane.
constexpr LaneTable lane_table(bool packs) {
  LaneTable table{};
  for (unsigned bits = 0; bits < table.size(); ++bits) {
    for (std::uint8_t lane = 0, before = 0; lane < 8; ++lane) {
      if ((bits >> lane & 1) == 0) continue;
      table[bits][packs ? before : lane] = packs ? lane : before;
      ++before;
    }
  }
  return table;
}

HWY_INLINE Ints permute(Ints values, Ints lanes) {
  return hn::TableLookupLanes(values, hn::IndicesFromVec(kInts, lanes));
}
HWY_INLINE Ints load_bytes(const std::uint8_t* from) {
  return hn::PromoteTo(kInts, hn::LoadU(hn::Rebind<std::uint8_t, decltype(kInts)>(), from));
}

/// Moves the lanes of a mask to the front; the rest holds anything. Up to eight lanes,
/// Highway's own has a table that is not static, which may be copied to the stack at each call.
HWY_INLINE Ints compress(Ints values, Mask mask) {
  if constexpr (kLanes > 8) return hn::Compress(values, mask);
  static constexpr LaneTable kSources = lane_table(true);
  return permute(values, load_bytes(kSources[lane_bits(mask)].data()));
}
/// The reverse: deals the first values out to the lanes of a mask.
HWY_INLINE Ints expand(Ints values, Mask mask) {
  if constexpr (kLanes > 8) {
    const Ints before = ints(static_cast<std::int32_t>(lane_bits(mask))) &
                        ((ints(1) << hn::Iota(kInts, 0)) - ints(1));
    return permute(values, hn::BitCast(kInts, hn::PopulationCount(hn::BitCast(kWords, before))));
  }
  static constexpr LaneTable kSources = lane_table(false);
  return permute(values, load_bytes(kSources[lane_bits(mask)].data()));
}
HWY_INLINE int count_lanes(Mask mask) {
  return static_cast<int>(hn::CountTrue(kInts, mask));
}

HWY_INLINE Ints look_up(const std::array<std::int32_t, 16>& table, Ints indices) {
  const auto in_part = hn::IndicesFromVec(kInts, indices & ints(kLanes - 1));
  Ints found = hn::TableLookupLanes(load(table.data()), in_part);
  for (int first = kLanes; first < 16; first += kLanes) {
    found =
        select(indices < ints(first), found, hn::TableLookupLanes(load(&table[first]), in_part));
  }
  return found;
}

/// Two 16-bit numbers in each lane, the first in the low half.
HWY_INLINE Ints pair(Ints first, Ints second) {
  return hn::OrAnd(hn::ShiftLeft<16>(second), first, ints(0xFFFF));
}

/// The dot product of two pairs in each lane.
HWY_INLINE Ints dot_pairs(Ints left, Ints right) {
  const hn::Repartition<std::int16_t, decltype(kInts)> halves;
  Ints rest = ints(0);
  const Ints sum = hn::ReorderWidenMulAccumulate(kInts, hn::BitCast(halves, left),
                                                 hn::BitCast(halves, right), ints(0), rest);
  return hn::RearrangeToOddPlusEven(sum, rest);
}

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
