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

/// The share of their stored colours that the points of a cloud keep: by a lamp at the viewer's
/// upper left if they have normals, and otherwise by how near they are.
HWY_NOINLINE inline Floats point_brightness(const Draw& draw, const DrawState& state,
                                            const PointPacket& packet, std::size_t lane) {
  const Buffer<glm::vec3>& normals = draw.mesh->data().normals;
  if (normals.empty()) {
    const Floats nearness =
        apply_row(state.position_rows[2], load(&packet.position[0][lane]),
                  load(&packet.position[1][lane]), load(&packet.position[2][lane]));
    return lerp(floats(0.2F), floats(1), saturate(nearness * floats(1.25F)));
  }
  std::array<Lanes<float>, 3> given;
  for (int k = 0; k < kLanes; ++k) {
    for (int axis = 0; axis < 3; ++axis) {
      given[axis].values[k] = normals[packet.vertex[lane + k]][axis];
    }
  }
  const Vec3s stored = direction_of({given[0].get(), given[1].get(), given[2].get()});
  const auto turned = [&](const std::array<float, 3>& row) HWY_ATTR {
    return dot(broadcast({row[0], row[1], row[2]}), stored);
  };
  const auto& rows = state.normal_rows;
  const Vec3s normal = direction_of({turned(rows[0]), turned(rows[1]), turned(rows[2])});
  const Floats lit = dot(normal, broadcast({-0.45F, 0.55F, 0.7F})) * sign_of(normal.z);
  return hn::Sqrt(lerp(floats(0.1F), floats(1), saturate(lit)));
}

HWY_INLINE Ints point_colors(const Draw& draw, const DrawState& state, Rgba8 color,
                             const PointPacket& packet, std::size_t lane) {
  const Points& style = *draw.points;
  Ints colors = style.uses_vertex_colors ? load_words(&packet.color[lane])
                                         : ints(std::bit_cast<std::int32_t>(color));
  if (style.uses_vertex_colors && style.color != kWhite) {
    const Vec4s levels = unpack_levels(colors);
    colors = pack_levels({levels.x * floats(style.color.r), levels.y * floats(style.color.g),
                          levels.z * floats(style.color.b), levels.w * floats(style.color.a)});
  }
  if (HWY_LIKELY(!style.shaded) || !draw.mesh->data().triangles.empty()) return colors;
  const Vec4s levels = unpack_levels(colors);
  return pack_levels(with_w(xyz(levels) * point_brightness(draw, state, packet, lane), levels.w));
}

/// Points are cut at near and far as points, and then widened to squares.
template <class Target>
HWY_NOINLINE void draw_points(const Frame& frame, const Run& run, Tile& tile, const Target& target,
                              Prefetcher& ahead) {
  const DrawState& state = frame.states[run.draw];
  const DrawSources& sources = frame.sources[run.draw];
  const Draw& draw = frame.list->draws[run.draw];
  const Points& style = *draw.points;
  const Rgba8 color = to_rgba8(style.color);
  const Size size = frame.list->size;
  const PixelRect rect = tile.rect;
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
    const Screen<Floats> center = map_to_screen(ndc, size);
    const Ints left = snap(clamp(center.x - half, kLow, kHigh), rect.left);
    const Ints right = snap(clamp(center.x + half, kLow, kHigh), rect.left);
    const Ints top = snap(clamp(center.y - half, kLow, kHigh), rect.top);
    const Ints bottom = snap(clamp(center.y + half, kLow, kHigh), rect.top);

    Squares squares;
    squares.outline = {{left, right, right, left}, {top, top, bottom, bottom}};
    squares.box = pixel_box(squares.outline, frame.grid, rect);
    lanes =
        hn::And(hn::And(lanes, squares.box.holds_samples()), hn::And(left < right, top < bottom));
    if (!any(lanes)) continue;

    const Floats depth = ndc.depth + floats(state.point_lift);
    squares.sources.set({floats(0), floats(0), depth, {floats(0), floats(0)}, depth});
    squares.clockwise = all_lanes();
    const Ints order =
        (ints(sources.first_point) + load_words(&packet.vertex[lane])) ^ ints(state.order_flip);
    squares.sources.record.set(
        open_records(tile, flat_identity(order, point_colors(draw, state, color, packet, lane))));
    if (cover(squares, lanes, frame.grid, target)) {
      tile.anything_visible = true;
      keep_records(tile, 1);
    }
  }
}

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
