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

/// A vector of triangles on their way to the screen.
struct ScreenTriangles {
  std::array<Ndc<Floats>, 3> ndc;
  Primitives<3> shapes;
  Floats area;
  Mask lanes;  ///< Those that may cover a sample.
};

HWY_INLINE void project(const TriangleSource& source, ScreenTriangles& triangles) {
  for (int k = 0; k < 3; ++k) {
    const Ndc<Floats> ndc =
        divide_by_w(HWY_UNLIKELY(source.part != nullptr) ? in_all_lanes(source.part->corners[k])
                                                         : source.clip_position(k));
    triangles.ndc[k] = {ndc.x, ndc.y, ndc.depth, ndc.inverse_w};
  }
}

HWY_INLINE void snap_corners(Size size, const PixelRect& tile, ScreenTriangles& triangles) {
  for (int k = 0; k < 3; ++k) {
    const Screen<Floats> screen = map_to_screen(triangles.ndc[k], size);
    triangles.shapes.outline.x[k] = snap(screen.x, tile.left);
    triangles.shapes.outline.y[k] = snap(screen.y, tile.top);
  }
}

HWY_INLINE void cull(const DrawState& state, const SampleGrid& grid, const PixelRect& tile,
                     Mask lanes, ScreenTriangles& triangles) {
  const PixelBox box = pixel_box(triangles.shapes.outline, grid, tile);
  const Floats area = doubled_area(triangles.shapes.outline, 0, 1, 2);
  const Mask dropped =
      hn::Or(where(area == floats(0)), where(area * floats(state.culled_winding) > floats(0)));
  triangles.shapes.box = {box.left, box.top, box.right, box.bottom, box.longest_side};
  triangles.shapes.clockwise = where(area > floats(0));
  triangles.area = area;
  triangles.lanes = hn::AndNot(dropped, hn::And(lanes, box.holds_samples()));
}

/// Projects and culls a few vectors of a run, from `first` on, and returns a bit for each that has
/// triangles left.
HWY_NOINLINE inline unsigned set_up(const Frame& frame, const Run& run, const PixelRect tile,
                                    std::uint32_t first, std::span<ScreenTriangles> vectors,
                                    Prefetcher& ahead) {
  TriangleSource source(frame, run.draw, first, run.part);
  const Size size = frame.list->size;
  for (std::size_t i = 0; i < vectors.size(); ++i) {
    if (i * kLanes % kPacketSize == 0) ahead.step();
    source.move_to(first + i * kLanes);
    project(source, vectors[i]);
  }
  for (ScreenTriangles& triangles : vectors) snap_corners(size, tile, triangles);
  const int from = static_cast<int>(run.first - first);
  const int to = from + run.count;
  unsigned left = 0;
  for (int i = 0; i < std::ssize(vectors); ++i) {
    cull(source.state, frame.grid, tile, lanes_between(from - i * kLanes, to - i * kLanes),
         vectors[i]);
    left |= (any(vectors[i].lanes) ? 1U : 0U) << i;
  }
  for (unsigned rest = left; rest != 0; rest &= rest - 1) {
    ScreenTriangles& triangles = vectors[std::countr_zero(rest)];
    triangles.shapes.sources.set(
        depth_plane(triangles.shapes.outline, triangles.area, triangles.ndc, source.state));
  }
  return left;
}

/// Completes and keeps the opened records.
HWY_NOINLINE inline void keep_triangles(const Frame& frame, const TriangleSource& source,
                                        const ScreenTriangles& triangles, Tile& tile) {
  tile.anything_visible |= !source.state.only_hides;
  keep_records(tile, write_varyings(frame, source, triangles.shapes.outline, triangles.area,
                                    triangles.ndc, &tile.records[tile.records_used]));
}

template <class Target>
HWY_NOINLINE void draw_triangles(const Frame& frame, const Run& run, Tile& tile,
                                 const Target& target, Prefetcher& ahead) {
  std::array<ScreenTriangles, kVectorsAtOnce> vectors;
  TriangleSource source(frame, run.draw, run.first, run.part);
  const std::uint32_t end = run.first + run.count;
  for (std::uint32_t first = run.first / kLanes * kLanes; first < end;
       first += kVectorsAtOnce * kLanes) {
    const std::uint32_t count = std::min(kVectorsAtOnce, (end - first - 1) / kLanes + 1);
    for (unsigned rest =
             set_up(frame, run, tile.rect, first, std::span(vectors).first(count), ahead);
         rest != 0; rest &= rest - 1) {
      ScreenTriangles& triangles = vectors[std::countr_zero(rest)];
      source.move_to(first + std::countr_zero(rest) * kLanes);
      ahead.step();
      triangles.shapes.sources.record.set(open_records(tile, source.identity()));
      if (cover(triangles.shapes, triangles.lanes, frame.grid, target)) {
        keep_triangles(frame, source, triangles, tile);
      }
    }
  }
}

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
