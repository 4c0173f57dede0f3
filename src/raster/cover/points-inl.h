// Draws points into a tile, as squares of one colour.

#if defined(PINHOLE_RASTER_COVER_POINTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_RASTER_COVER_POINTS_INL_H
#undef PINHOLE_RASTER_COVER_POINTS_INL_H
#else
#define PINHOLE_RASTER_COVER_POINTS_INL_H
#endif

#include "raster/cover/cover_large-inl.h"
#include "raster/cover/prefetcher.hpp"
#include "raster/cover/records-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

HWY_INLINE Ints point_colors(const Points& style, const Rgba8* vertex_colors) {
  if (!style.uses_vertex_colors) return ints(std::bit_cast<std::int32_t>(to_rgba8(style.color)));
  const Vec4s levels = unpack_levels(load_words(vertex_colors));
  return pack_levels({levels.x * floats(style.color.r), levels.y * floats(style.color.g),
                      levels.z * floats(style.color.b), levels.w * floats(style.color.a)});
}

/// Points are cut at near and far as points, and then widened to squares.
template <class Target>
HWY_NOINLINE void draw_points(const Frame& frame, const Run& run, Tile& tile, const Target& target,
                              Prefetcher& ahead) {
  const DrawState& state = frame.states[run.draw];
  const DrawSources& sources = frame.sources[run.draw];
  const Points& style = *frame.list->draws[run.draw].points;
  const Floats half = floats(static_cast<float>(style.size / 2));
  constexpr float kLow = -kGuardBand;
  constexpr float kHigh = kMaxImageSide + kGuardBand;

  const std::uint32_t end = run.first + run.count;
  for (std::uint32_t first = run.first; first < end; first += kLanes) {
    ahead.step();
    const PointPacket& packet = sources.points->points[first / kPacketSize];
    const std::size_t lane = first % kPacketSize;
    const ClipPoint<Floats> clip =
        transform(state.clip_from_mesh, load(&packet.position[0][lane]),
                  load(&packet.position[1][lane]), load(&packet.position[2][lane]));
    Mask lanes =
        hn::And(lanes_between(0, static_cast<int>(end - first)), where(clip.w >= floats(kLeastW)));
    if (frame.volume.clips_depth) lanes = hn::And(lanes, where(is_in_depth(clip)));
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
