#include "raster/bin/bin_marks.hpp"

#include <algorithm>
#include <bit>

#include "simd/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "raster/bin/bin_marks.cpp"
#include <hwy/foreach_target.h>

#include "raster/bin/footprints-inl.h"
#include "raster/bin/mark_lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {
namespace {

/// A long diagonal misses most of its box; from this many pixels on, that is worth finding out.
constexpr int kSprawlingArea = 192 * 192;

HWY_INLINE Floats least(const Vec4s& values) {
  return hn::Min(hn::Min(values.x, values.y), hn::Min(values.z, values.w));
}
HWY_INLINE Floats greatest(const Vec4s& values) {
  return hn::Max(hn::Max(values.x, values.y), hn::Max(values.z, values.w));
}

/// The part of a band of rows that a mark reaches, with a pixel to spare all round.
PixelRect reach_in(const Mark& mark, const PixelRect& band) {
  const auto top = static_cast<float>(band.top - 1);
  const auto bottom = static_cast<float>(band.bottom + 2);
  float left = kMaxImageSide + kMarkMargin;
  float right = -kMarkMargin;
  for (std::size_t from = 0; from < 4; ++from) {
    const std::size_t to = (from + 1) % 4;
    if (std::max(mark.y[from], mark.y[to]) < top || std::min(mark.y[from], mark.y[to]) > bottom) {
      continue;
    }
    const float rise = mark.y[to] - mark.y[from];
    for (const float y : {top, bottom}) {
      const float t = rise == 0 ? 0 : std::clamp((y - mark.y[from]) / rise, 0.0F, 1.0F);
      const float x = mark.x[from] + (mark.x[to] - mark.x[from]) * t;
      left = std::min(left, x);
      right = std::max(right, x);
    }
  }
  return band & PixelRect::of(static_cast<int>(left) - 1, band.top, static_cast<int>(right) + 1,
                              band.bottom);
}

HWY_NOINLINE void add_by_rows(const Mark& mark, std::uint32_t order, bool translucent,
                              const PixelRect& box, Bins& bins) {
  const int height = 1 << bins.grid().height_bits;
  for (int top = box.top & -height; top <= box.bottom; top += height) {
    const PixelRect reach =
        reach_in(mark, box & PixelRect::of(box.left, top, box.right, top + height - 1));
    if (!reach.empty()) bins.add(mark, order, translucent, reach);
  }
}

/// The footprints that lie within the area and within one bin, as most do, and those bins.
HWY_INLINE Mask lie_in_one_bin(const Footprints& footprints, const PixelRect& area,
                               const BinGrid& grid, Lanes<std::int32_t>& bins) {
  const auto fits = [](Ints first, Ints last, int low, int high, int bits) HWY_ATTR {
    const Ints apart = (first - ints(low)) | (last - first) | (ints(high) - last);
    return hn::AndNot(apart < ints(0), (first ^ last) < ints(1 << bits));
  };
  const Ints left = footprints.left.get();
  const Ints top = footprints.top.get();
  bins.set(hn::ShiftRightSame(top, grid.height_bits) * ints(grid.columns) +
           hn::ShiftRightSame(left, grid.width_bits));
  return hn::And(fits(left, footprints.right.get(), area.left, area.right, grid.width_bits),
                 fits(top, footprints.bottom.get(), area.top, area.bottom, grid.height_bits));
}

void bin_marks(const MarkBatch& batch, const PixelRect area, Bins& bins) {
  const auto [marks, first_order, translucent] = batch;
  for (std::size_t first = 0; first < marks.size(); first += kLanes) {
    const MarkLanes lanes(marks.subspan(first));
    const Vec4s x = lanes.x();
    const Vec4s y = lanes.y();
    const Footprints footprints({least(x), least(y), greatest(x), greatest(y), floats(0)}, 0,
                                bins.grid().image);
    Lanes<std::int32_t> only_bins;
    const Mask in_one =
        hn::And(lanes.in_use(), lie_in_one_bin(footprints, area, bins.grid(), only_bins));
    for (unsigned rest = lane_bits(in_one); rest != 0; rest &= rest - 1) {
      const int lane = std::countr_zero(rest);
      const Mark& mark = marks[first + lane];
      bins.add(mark, first_order + mark.sequence, translucent, only_bins[lane]);
    }
    for (unsigned rest = lane_bits(hn::AndNot(in_one, lanes.in_use())); rest != 0;
         rest &= rest - 1) {
      const int lane = std::countr_zero(rest);
      const Mark& mark = marks[first + lane];
      const PixelRect box = footprints.rect(lane) & area;
      if (box.empty()) continue;
      if (box.width() * box.height() < kSprawlingArea) {
        bins.add(mark, first_order + mark.sequence, translucent, box);
      } else {
        add_by_rows(mark, first_order + mark.sequence, translucent, box, bins);
      }
    }
  }
}

}  // namespace
}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pinhole {

void bin_marks(Simd simd, const MarkBatch& batch, const PixelRect& area, Bins& bins) {
  PINHOLE_KERNEL(simd, bin_marks)(batch, area, bins);
}

}  // namespace pinhole
#endif
