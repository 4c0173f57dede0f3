// Coverage of small primitives. All lanes walk their boxes together and list the cells that they
// may touch; one loop without unpredictable branches then tests the samples of those cells.

#if defined(PINHOLE_RASTER_COVER_SMALL_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_RASTER_COVER_SMALL_INL_H
#undef PINHOLE_RASTER_COVER_SMALL_INL_H
#else
#define PINHOLE_RASTER_COVER_SMALL_INL_H
#endif

#include "raster/blocks-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

/// A vector of primitives, ready for coverage.
template <std::size_t Corners>
struct Primitives {
  Outline<Corners> outline;
  PixelBox box;
  DepthPlane plane;
  Ints records;
  Mask clockwise;
};

/// The depth planes and records of a vector of primitives, to be read one primitive at a time.
struct DepthSources {
  HWY_INLINE DepthSources(const DepthPlane& plane, Ints records) {
    x.set(plane.x);
    y.set(plane.y);
    depth.set(plane.depth);
    per_x.set(plane.slopes.per_x);
    per_y.set(plane.slopes.per_y);
    nearest.set(plane.nearest);
    record.set(records);
  }

  HWY_INLINE Sheet operator[](int lane) const {
    return {x[lane], y[lane], depth[lane], per_x[lane], per_y[lane], nearest[lane], record[lane]};
  }

  Lanes<float> x, y, depth, per_x, per_y, nearest;
  Lanes<RecordId> record;
};

/// With sides shorter than this, an edge's coefficients fit 16 bits.
constexpr int kSmallSide = 1 << 14;
/// Beyond this many cells in its box, a primitive is quicker to cover by blocks.
constexpr int kSmallCells = 64;

HWY_INLINE Mask is_small(const PixelBox& box, const SampleGrid& grid) {
  const Ints columns = hn::ShiftRightSame(box.right, grid.cell_width_bits) -
                       hn::ShiftRightSame(box.left, grid.cell_width_bits) + ints(1);
  const Ints rows = hn::ShiftRightSame(box.bottom, grid.cell_height_bits) -
                    hn::ShiftRightSame(box.top, grid.cell_height_bits) + ints(1);
  return hn::And(box.longest_side < ints(kSmallSide), columns * rows < ints(kSmallCells + 1));
}

/// Edges over steps from the tile's corner: inside where slopes · (x, y) + offset ≥ 0. Samples lie
/// on whole steps, so dropping the offset's last four bits changes no sign.
template <std::size_t Corners>
struct SmallEdges {
  std::array<Lanes<std::int32_t>, Corners> slopes;
  std::array<Lanes<std::int32_t>, Corners> offset;
};

/// A cell to test: the pair (x, y) of its corner in steps, with the primitive's lane in the low
/// four bits, which are free since cells start on whole pixels.
using Visit = std::int32_t;
constexpr Visit kVisitLane = 15;

/// Sets up the edges and lists the visits. Returns their number.
template <std::size_t Corners>
HWY_INLINE std::size_t plan_visits(const Primitives<Corners>& primitives, Mask walking,
                                   const SampleGrid& grid, SmallEdges<Corners>& edges,
                                   Visit* visits) {
  const int cell_width = 1 << (grid.cell_width_bits + kStepBits);
  const int cell_height = 1 << (grid.cell_height_bits + kStepBits);
  const int first = grid.first_offset >> kSubpixelsPerStepBits;

  std::array<Ints, Corners> slopes;
  std::array<Ints, Corners> best_offset;  // At the corner of a cell's samples that is most inside.
  for (std::size_t k = 0; k < Corners; ++k) {
    const Edge edge = edge_from(primitives.outline, k, primitives.clockwise);
    const Ints offset = hn::ShiftRight<kSubpixelsPerStepBits>(
        edge.bias - edge.a * primitives.outline.x[k] - edge.b * primitives.outline.y[k]);
    slopes[k] = pair(edge.a, edge.b);
    edges.slopes[k].set(slopes[k]);
    edges.offset[k].set(offset);
    const int last = (grid.last_offset >> kSubpixelsPerStepBits) - (1 << kStepBits);
    const Ints best = pair(select(edge.a > ints(0), ints(cell_width + last), ints(first)),
                           select(edge.b > ints(0), ints(cell_height + last), ints(first)));
    best_offset[k] = offset + dot_pairs(slopes[k], best);
  }

  const PixelBox& box = primitives.box;
  const Ints left = hn::ShiftLeft<kStepBits>(box.left) & ints(-cell_width);
  const Ints right = hn::ShiftLeft<kStepBits>(box.right) & ints(-cell_width);
  const Ints top = hn::ShiftLeft<kStepBits>(box.top) & ints(-cell_height);
  const Ints last_cell = pair(right, hn::ShiftLeft<kStepBits>(box.bottom) & ints(-cell_height));
  const Ints to_next_row = ints(cell_height << 16) + left - right;

  std::size_t count = 0;
  for (Ints cell = pair(left, top); any(walking);) {
    Ints outside = ints(0);
    for (std::size_t k = 0; k < Corners; ++k) {
      outside = outside | (dot_pairs(slopes[k], cell) + best_offset[k]);
    }
    count += hn::CompressStore(cell | hn::Iota(kInts, 0), hn::AndNot(outside < ints(0), walking),
                               kInts, visits + count);
    walking = hn::And(walking, cell < last_cell);
    cell = cell + select((cell & ints(0xFFFF)) == right, to_next_row, ints(cell_width));
  }
  return count;
}

/// Returns whether any sample passed the depth test.
template <std::size_t Corners, class Target>
HWY_INLINE bool cover_small(const Primitives<Corners>& primitives, Mask lanes,
                            const DepthSources& sources, const SampleGrid& grid,
                            const Target target) {
  SmallEdges<Corners> edges;
  std::array<Visit, (kSmallCells + 1) * kLanes> visits;
  const std::size_t count = plan_visits(primitives, lanes, grid, edges, visits.data());

  std::array<Ints, kCellSamples / kLanes> in_cell;
  for (std::size_t part = 0; part < in_cell.size(); ++part) {
    in_cell[part] = pair(load(&grid.x[part * kLanes]), load(&grid.y[part * kLanes]));
  }
  const int column_shift = kStepBits + grid.cell_width_bits;
  const int row_shift = 16 + kStepBits + grid.cell_height_bits;

  Mask passed = no_lanes();
  for (const Visit visit : std::span(visits.data(), count)) {
    const int lane = visit & kVisitLane;
    const int column = (visit & 0xFFFF) >> column_shift;
    const int row = visit >> row_shift;
    open_block(target.tile, target.visibility, block_of(column, row));
    const int offset = cell_offset(column, row);
    const DepthPlane plane = plane_of(sources[lane]);
    for (std::size_t part = 0; part < in_cell.size(); ++part) {
      const Ints at = ints(visit - lane) + in_cell[part];
      Ints outside = ints(0);
      for (std::size_t k = 0; k < Corners; ++k) {
        outside =
            outside | (dot_pairs(ints(edges.slopes[k][lane]), at) + ints(edges.offset[k][lane]));
      }
      const Floats depth = plane.at(to_floats(at & ints(0xFFFF)), to_floats(top_bits<16>(at)));
      const Samples samples{outside > ints(-1), depth, ints(sources.record[lane]),
                            sources.record[lane]};
      passed = hn::Or(passed, target.put(offset + static_cast<int>(part) * kLanes, samples));
    }
  }
  return any(passed);
}

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
