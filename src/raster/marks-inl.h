// Draws points and the marks of strokes into a tile. Both are quadrilaterals of one colour.

#if defined(PINHOLE_RASTER_MARKS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_RASTER_MARKS_INL_H
#undef PINHOLE_RASTER_MARKS_INL_H
#else
#define PINHOLE_RASTER_MARKS_INL_H
#endif

#include "raster/bins.hpp"
#include "raster/cover_large-inl.h"
#include "raster/mark_lanes-inl.h"
#include "raster/records-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

/// A mark covers what its two triangles do. Where it is convex, which snapping can undo, testing
/// its four edges at once gives the same samples.
template <class Target>
HWY_INLINE bool cover_marks(Primitives<4>& marks, Mask lanes, const SampleGrid& grid,
                            const Target& target) {
  const Outline<4> whole = marks.outline;
  std::array<Floats, 4> turns;
  Mask clockwise = no_lanes();
  Mask counter_clockwise = no_lanes();
  for (int k = 0; k < 4; ++k) {
    turns[k] = doubled_area(whole, k, (k + 1) % 4, (k + 2) % 4);
    clockwise = hn::Or(clockwise, where(turns[k] > floats(0)));
    counter_clockwise = hn::Or(counter_clockwise, where(turns[k] < floats(0)));
  }
  marks.clockwise = clockwise;
  bool passed = cover(marks, hn::And(lanes, hn::Xor(clockwise, counter_clockwise)), grid, target);

  const Mask bent = hn::And(lanes, hn::And(clockwise, counter_clockwise));
  if (HWY_LIKELY(!any(bent))) return passed;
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
  const Quads x = lanes_of.x();
  const Quads y = lanes_of.y();
  const int left = tile.rect.left;
  const int top = tile.rect.top;
  Primitives<4> marks;
  marks.outline = {{snap(x.x, left), snap(x.y, left), snap(x.z, left), snap(x.w, left)},
                   {snap(y.x, top), snap(y.y, top), snap(y.z, top), snap(y.w, top)}};
  marks.box = pixel_box(marks.outline, frame.grid, tile.rect);
  const Mask lanes = hn::And(lanes_of.in_use(), marks.box.holds_samples());
  if (!any(lanes)) return;

  const Quads depth = lanes_of.depth_plane();
  const Floats per_step = floats(1.0F / (1 << kStepBits));
  marks.plane = {in_steps(marks.outline.x[0]),
                 in_steps(marks.outline.y[0]),
                 depth.x,
                 {depth.y * per_step, depth.z * per_step},
                 depth.w};
  const Quads color_and_order = lanes_of.color_and_order();
  const Ints color = bits_of(color_and_order.x);
  const Ints order = bits_of(color_and_order.y);
  // The marks of a stroke of one colour are all alike. One record for them saves work in the
  // resolve.
  const Quads last = broadcast_quad(&tile.records[last_record]);
  const bool repeats = all(hn::And(order == bits_of(last.x), color == bits_of(last.z)));
  marks.records = repeats ? ints(last_record) : open_records(tile, flat_identity(order, color));
  if (!cover_marks(marks, lanes, frame.grid, target)) return;
  tile.anything_visible = true;
  if (!repeats) {
    last_record = tile.records_used;
    keep_records(tile, 1);
  }
}

HWY_NOINLINE inline void draw_marks(const Frame& frame, std::span<const Mark> marks, Tile& tile,
                                    const OpaqueTarget& target, RecordId& last_record) {
  for (std::size_t first = 0; first < marks.size(); first += kLanes) {
    draw_mark_lanes(frame, marks.subspan(first), tile, target, last_record);
  }
}

HWY_INLINE Ints point_colors(const Points& style, const Rgba8* vertex_colors) {
  if (!style.uses_vertex_colors) return ints(std::bit_cast<std::int32_t>(to_rgba8(style.color)));
  const Quads levels = unpack_levels(load_words(vertex_colors));
  return pack_levels({levels.x * floats(style.color.r), levels.y * floats(style.color.g),
                      levels.z * floats(style.color.b), levels.w * floats(style.color.a)});
}

/// Points are cut at near and far as points, and then widened to squares.
template <class Target>
HWY_NOINLINE void draw_points(const Frame& frame, const Run& run, Tile& tile,
                              const Target& target) {
  const DrawState& state = frame.states[run.draw];
  const DrawSources& sources = frame.sources[run.draw];
  const Points& style = *frame.list->draws[run.draw].points;
  const Floats half = floats(static_cast<float>(style.size / 2));
  constexpr float kLow = -kGuardBand;
  constexpr float kHigh = kMaxImageSide + kGuardBand;

  const std::uint32_t end = run.first + run.count;
  for (std::uint32_t first = run.first; first < end; first += kLanes) {
    const PointPacket& packet = sources.points->points[first / kPacketSize];
    const std::size_t lane = first % kPacketSize;
    const Clip<Floats> clip =
        transform(state.clip_from_mesh, load(&packet.position[0][lane]),
                  load(&packet.position[1][lane]), load(&packet.position[2][lane]));
    Mask lanes =
        hn::And(lanes_between(0, static_cast<int>(end - first)), where(clip.w >= floats(kLeastW)));
    if (frame.volume.clips_depth) {
      lanes = hn::And(lanes, hn::And(where(clip.depth >= floats(0)), where(clip.depth <= clip.w)));
    }
    const Ndc<Floats> ndc = divide_by_w(clip);
    const Screen<Floats> center = map_to_screen(ndc, frame.list->size);
    const Ints left = snap(clamp(center.x - half, kLow, kHigh), tile.rect.left);
    const Ints right = snap(clamp(center.x + half, kLow, kHigh), tile.rect.left);
    const Ints top = snap(clamp(center.y - half, kLow, kHigh), tile.rect.top);
    const Ints bottom = snap(clamp(center.y + half, kLow, kHigh), tile.rect.top);

    Squares squares;
    squares.outline = {{left, right, right, left}, {top, top, bottom, bottom}};
    squares.box = pixel_box(squares.outline, frame.grid, tile.rect);
    lanes =
        hn::And(hn::And(lanes, squares.box.holds_samples()), hn::And(left < right, top < bottom));
    if (!any(lanes)) continue;

    const Floats depth = ndc.depth + floats(state.point_lift);
    squares.plane = {floats(0), floats(0), depth, {floats(0), floats(0)}, depth};
    squares.clockwise = all_lanes();
    const Ints order = ints(sources.first_point) + load_words(&packet.vertex[lane]);
    squares.records =
        open_records(tile, flat_identity(order, point_colors(style, &packet.color[lane])));
    if (cover(squares, lanes, frame.grid, target)) {
      tile.anything_visible = true;
      keep_records(tile, 1);
    }
  }
}

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
