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

/// A vector of points on their way to the screen.
struct ScreenPoints {
  Ndc<Floats> ndc;
  Squares squares;
  Mask lanes;  ///< Those that may cover a sample.
};

/// Points are cut at near and far as points, and then widened to squares. This does so for a few
/// vectors of a run, from `first` on, and returns a bit for each that has points left.
HWY_NOINLINE inline unsigned set_up(const Frame& frame, const Run& run, const PixelRect tile,
                                    std::uint32_t first, std::span<ScreenPoints> vectors,
                                    Prefetcher& ahead) {
  const DrawState& state = frame.states[run.draw];
  const PointPacket* const packets = frame.sources[run.draw].points->points.data();
  const bool clips_depth = frame.volume.clips_depth;
  const std::uint32_t end = run.first + run.count;
  for (ScreenPoints& points : vectors) {
    const PointPacket& packet = packets[first / kPacketSize];
    const std::size_t lane = first % kPacketSize;
    if (lane == 0) ahead.step();
    const ClipPoint<Floats> clip =
        transform(state.clip_from_mesh, load(&packet.position[0][lane]),
                  load(&packet.position[1][lane]), load(&packet.position[2][lane]));
    const Mask lanes =
        hn::And(lanes_between(0, static_cast<int>(end - first)), where(clip.w >= floats(kLeastW)));
    points.lanes = clips_depth ? hn::And(lanes, where(is_in_depth(clip))) : lanes;
    const Ndc<Floats> ndc = divide_by_w(clip);
    points.ndc = {ndc.x, ndc.y, ndc.depth, ndc.inverse_w};
    first += kLanes;
  }

  constexpr float kLow = -kGuardBand;
  constexpr float kHigh = kMaxImageSide + kGuardBand;
  const Size size = frame.list->size;
  const Floats half = floats(static_cast<float>(frame.list->draws[run.draw].points->size / 2));
  for (ScreenPoints& points : vectors) {
    const Screen<Floats> center = map_to_screen(points.ndc, size);
    auto& [x, y] = points.squares.outline;
    x[0] = x[3] = snap(clamp(center.x - half, kLow, kHigh), tile.left);
    x[1] = x[2] = snap(clamp(center.x + half, kLow, kHigh), tile.left);
    y[0] = y[1] = snap(clamp(center.y - half, kLow, kHigh), tile.top);
    y[2] = y[3] = snap(clamp(center.y + half, kLow, kHigh), tile.top);
  }
  unsigned left = 0;
  for (std::size_t i = 0; i < vectors.size(); ++i) {
    auto& [ndc, squares, lanes] = vectors[i];
    const auto& [x, y] = squares.outline;
    const PixelBox box = pixel_box(squares.outline, frame.grid, tile);
    lanes = hn::And(hn::And(lanes, box.holds_samples()), hn::And(x[0] < x[2], y[0] < y[2]));
    const Floats depth = ndc.depth + floats(state.point_lift);
    squares.box = {box.left, box.top, box.right, box.bottom, box.longest_side};
    squares.sources.set({floats(0), floats(0), depth, {floats(0), floats(0)}, depth});
    squares.clockwise = all_lanes();
    left |= (any(lanes) ? 1U : 0U) << i;
  }
  return left;
}

template <class Target>
HWY_NOINLINE void draw_points(const Frame& frame, const Run& run, Tile& tile, const Target& target,
                              Prefetcher& ahead) {
  const DrawState& state = frame.states[run.draw];
  const DrawSources& sources = frame.sources[run.draw];
  const Draw& draw = frame.list->draws[run.draw];
  const Rgba8 color = to_rgba8(draw.points->color);
  std::array<ScreenPoints, kVectorsAtOnce> vectors;
  const std::uint32_t end = run.first + run.count;
  for (std::uint32_t first = run.first; first < end; first += kVectorsAtOnce * kLanes) {
    const std::uint32_t count = std::min(kVectorsAtOnce, (end - first - 1) / kLanes + 1);
    for (unsigned rest =
             set_up(frame, run, tile.rect, first, std::span(vectors).first(count), ahead);
         rest != 0; rest &= rest - 1) {
      ahead.step();
      ScreenPoints& points = vectors[std::countr_zero(rest)];
      const std::uint32_t slot = first + std::countr_zero(rest) * kLanes;
      const PointPacket& packet = sources.points->points[slot / kPacketSize];
      const std::size_t lane = slot % kPacketSize;
      const Ints order =
          (ints(sources.first_point) + load_words(&packet.vertex[lane])) ^ ints(state.order_flip);
      points.squares.sources.record.set(
          open_records(tile, flat_identity(order, point_colors(draw, state, color, packet, lane))));
      if (cover(points.squares, points.lanes, frame.grid, target)) {
        tile.anything_visible = true;
        keep_records(tile, 1);
      }
    }
  }
}

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
