// Draws a run of triangles into a tile, a vector at a time: project, set up, cover, and for those
// that showed, write the records that shading will read.

#if defined(PINHOLE_RASTER_COVER_TRIANGLES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_RASTER_COVER_TRIANGLES_INL_H
#undef PINHOLE_RASTER_COVER_TRIANGLES_INL_H
#else
#define PINHOLE_RASTER_COVER_TRIANGLES_INL_H
#endif

#include "raster/cover/cover_large-inl.h"
#include "raster/cover/prefetcher.hpp"
#include "raster/cover/records-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

HWY_INLINE DepthPlane depth_plane(const Outline<3>& outline, Floats area,
                                  const std::array<Ndc<Floats>, 3>& ndc, const DrawState& state) {
  const Slopes slopes = SlopeSolver(outline, area, 1 << kSubpixelsPerStepBits)(
      ndc[1].depth - ndc[0].depth, ndc[2].depth - ndc[0].depth);
  const Floats nearest = hn::Max(ndc[0].depth, hn::Max(ndc[1].depth, ndc[2].depth));
  const Floats sink = (hn::Abs(slopes.per_x) + hn::Abs(slopes.per_y)) * floats(state.sink_steps) +
                      hn::Abs(nearest) * floats(state.sink_share);
  const Floats lift = floats(state.face_lift);
  return {in_steps(outline.x[0]), in_steps(outline.y[0]), ndc[0].depth - sink + lift, slopes,
          nearest + lift};
}

/// The triangles in some lanes of the source.
template <class Target>
HWY_INLINE void draw_triangle_lanes(const Frame& frame, const TriangleSource& source, Mask lanes,
                                    Tile& tile, const Target& target) {
  std::array<Ndc<Floats>, 3> ndc;
  Primitives<3> triangles;
  for (int k = 0; k < 3; ++k) {
    ndc[k] =
        divide_by_w(HWY_UNLIKELY(source.part != nullptr) ? in_all_lanes(source.part->corners[k])
                                                         : source.clip_position(k));
    const Screen<Floats> screen = map_to_screen(ndc[k], frame.list->size);
    triangles.outline.x[k] = snap(screen.x, tile.rect.left);
    triangles.outline.y[k] = snap(screen.y, tile.rect.top);
  }
  triangles.box = pixel_box(triangles.outline, frame.grid, tile.rect);
  const Floats area = doubled_area(triangles.outline, 0, 1, 2);
  const Mask dropped = hn::Or(where(area == floats(0)),
                              where(area * floats(source.state.culled_winding) > floats(0)));
  lanes = hn::AndNot(dropped, hn::And(lanes, triangles.box.holds_samples()));
  if (!any(lanes)) return;

  triangles.clockwise = where(area > floats(0));
  triangles.plane = depth_plane(triangles.outline, area, ndc, source.state);
  triangles.records = open_records(tile, source.identity());
  if (!cover(triangles, lanes, frame.grid, target)) return;

  tile.anything_visible |= !source.state.only_hides;
  keep_records(tile, write_varyings(frame, source, triangles.outline, area, ndc,
                                    &tile.records[tile.records_used]));
}

template <class Target>
HWY_NOINLINE void draw_triangles(const Frame& frame, const Run& run, Tile& tile,
                                 const Target& target, Prefetcher& ahead) {
  const std::uint32_t end = run.first + run.count;
  for (std::uint32_t first = run.first / kLanes * kLanes; first < end; first += kLanes) {
    ahead.step();
    const Mask lanes =
        lanes_between(static_cast<int>(run.first - first), static_cast<int>(end - first));
    draw_triangle_lanes(frame, TriangleSource(frame, run.draw, first, run.part), lanes, tile,
                        target);
  }
}

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
