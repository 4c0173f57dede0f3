// Reads the first vector of some marks, one a lane.

#if defined(PINHOLE_RASTER_BIN_MARK_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_RASTER_BIN_MARK_LANES_INL_H
#undef PINHOLE_RASTER_BIN_MARK_LANES_INL_H
#else
#define PINHOLE_RASTER_BIN_MARK_LANES_INL_H
#endif

#include <span>

#include "pipeline/mark.hpp"
#include "simd/vec4-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

class MarkLanes {
 public:
  HWY_INLINE explicit MarkLanes(std::span<const Mark> marks)
      : words_(marks.front().x.data()),
        count_(static_cast<int>(std::min<std::size_t>(marks.size(), kLanes))) {
    static_assert(sizeof(Mark) == 16 * sizeof(float));
    places_.set(hn::ShiftLeft<4>(hn::Min(hn::Iota(kInts, 0), ints(count_ - 1))));
  }

  HWY_INLINE Mask in_use() const { return lanes_between(0, count_); }
  HWY_INLINE Vec4s x() const { return vec4(0); }
  HWY_INLINE Vec4s y() const { return vec4(1); }
  HWY_INLINE Vec4s depth_plane() const { return vec4(2); }
  HWY_INLINE Vec4s color_and_order() const { return vec4(3); }

 private:
  HWY_INLINE Vec4s vec4(int index) const {
    return gather_vec4s(words_ + 4 * index, places_.values.data());
  }

  const float* words_;
  int count_;
  Lanes<std::int32_t> places_;
};

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
