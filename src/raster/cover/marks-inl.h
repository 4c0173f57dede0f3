// Draws the marks of strokes into a tile: quadrilaterals of one colour.

#if defined(PINHOLE_RASTER_COVER_MARKS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_RASTER_COVER_MARKS_INL_H
#undef PINHOLE_RASTER_COVER_MARKS_INL_H
#else
#define PINHOLE_RASTER_COVER_MARKS_INL_H
#endif

#include "raster/bin/mark_lanes-inl.h"
#include "raster/cover/cover_large-inl.h"
#include "raster/cover/records-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

/// A mark covers what its two triangles do. Where it is convex, which snapping can undo, testing
/// its four edges at once gives the same samples.
template <class Target>
HWY_INLINE bool cover_marks(Primitives<4>& marks, Mask lanes, const SampleGrid& grid,
                            const Target& target) {
  std::array<Floats, 4> turns;
  Mask clockwise = no_lanes();
  Mask counter_clockwise = no_lanes();
  for (int k = 0; k < 4; ++k) {
    turns[k] = doubled_area(marks.outline, k, (k + 1) % 4, (k + 2) % 4);
    clockwise = hn::Or(clockwise, where(turns[k] > floats(0)));
    counter_clockwise = hn::Or(counter_clockwise, where(turns[k] < floats(0)));
  }
  marks.clockwise = clockwise;
  bool passed = cover(marks, hn::And(lanes, hn::Xor(clockwise, counter_clockwise)), grid, target);

  const Mask bent = hn::And(lanes, hn::And(clockwise, counter_clockwise));
  if (HWY_LIKELY(!any(bent))) return passed;
  const Outline<4> whole = marks.outline;
  for (const int first : {0, 2}) {
    for (int k = 0; k < 4; ++k) {
      marks.outline.x[k] = whole.x[(first + k % 3) % 4];
      marks.outline.y[k] = whole.y[(first + k % 3) % 4];
    }
    marks.clockwise = where(turns[first] > floats(0));
    passed |= cover(marks, hn::AndNot(where(turns[first] == floats(0)), bent), grid, target);
  }
  return passed;
}

/// The first vector of marks.
HWY_INLINE void draw_mark_lanes(const Frame& frame, std::span<const Mark> source, Tile& tile,
                                const OpaqueTarget& target, RecordId& last_record) {
  const MarkLanes lanes_of(source);
  const Vec4s x = lanes_of.x();
  const Vec4s y = lanes_of.y();
  const int left = tile.rect.left;
  const int top = tile.rect.top;
  Primitives<4> marks;
  marks.outline = {{snap(x.x, left), snap(x.y, left), snap(x.z, left), snap(x.w, left)},
                   {snap(y.x, top), snap(y.y, top), snap(y.z, top), snap(y.w, top)}};
  marks.box = pixel_box(marks.outline, frame.grid, tile.rect);
  const Mask lanes = hn::And(lanes_of.in_use(), marks.box.holds_samples());
  if (!any(lanes)) return;

  const Vec4s depth = lanes_of.depth_plane();
  const Floats per_step = floats(1.0F / (1 << kStepBits));
  marks.sources.set({in_steps(marks.outline.x[0]),
                     in_steps(marks.outline.y[0]),
                     depth.x,
                     {depth.y * per_step, depth.z * per_step},
                     depth.w});
  const Vec4s color_and_order = lanes_of.color_and_order();
  const Ints color = bits_of(color_and_order.x);
  const Ints order = bits_of(color_and_order.y);
  // The marks of a stroke of one colour are all alike. One record for them saves work in the
  // resolve.
  const Vec4s last = broadcast_vec4(&tile.records[last_record]);
  const bool repeats = all(hn::And(order == bits_of(last.x), color == bits_of(last.z)));
  marks.sources.record.set(repeats ? ints(last_record)
                                   : open_records(tile, flat_identity(order, color)));
  if (!cover_marks(marks, lanes, frame.grid, target)) return;
  tile.anything_visible = true;
  if (!repeats) {
    last_record = tile.records_used;
    keep_records(tile, 1);
  }
}

HWY_NOINLINE inline void draw_marks(const Frame& frame, std::span<const Mark> marks, Tile& tile,
                                    const OpaqueTarget& target, RecordId& last_record) {
  constexpr std::size_t kAhead = 32;
  for (std::size_t first = 0; first < marks.size(); first += kLanes) {
    for (std::size_t k = first + kAhead; k < first + kAhead + kLanes; ++k) {
      __builtin_prefetch(&marks[std::min(k, marks.size() - 1)]);
    }
    draw_mark_lanes(frame, marks.subspan(first), tile, target, last_record);
  }
}

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
