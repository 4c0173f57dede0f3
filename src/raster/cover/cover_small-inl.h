// Coverage of small primitives. All lanes walk their boxes together and list the cells that they
// may touch; one loop without unpredictable branches then tests the samples of those cells.

#if defined(PINHOLE_RASTER_COVER_COVER_SMALL_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_RASTER_COVER_COVER_SMALL_INL_H
#undef PINHOLE_RASTER_COVER_COVER_SMALL_INL_H
#else
#define PINHOLE_RASTER_COVER_COVER_SMALL_INL_H
#endif

#include "raster/cover/blocks-inl.h"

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

/// Points: upright rectangles, clockwise from the top left, each at one depth.
struct Squares : Primitives<4> {};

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

  HWY_INLINE BlockCover operator[](int lane) const {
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
class SmallEdges {
 public:
  HWY_INLINE SmallEdges(const Primitives<Corners>& primitives, const SampleGrid& grid) {
    const Ints first = ints(grid.first_offset >> kSubpixelsPerStepBits);
    const int last = (grid.last_offset >> kSubpixelsPerStepBits) - (1 << kStepBits);
    const Ints last_x = ints((1 << (grid.cell_width_bits + kStepBits)) + last);
    const Ints last_y = ints((1 << (grid.cell_height_bits + kStepBits)) + last);
    for (std::size_t k = 0; k < Corners; ++k) {
      const EdgeFunction edge = edge_from(primitives.outline, k, primitives.clockwise);
      const Ints offset = hn::ShiftRight<kSubpixelsPerStepBits>(
          edge.bias - edge.a * primitives.outline.x[k] - edge.b * primitives.outline.y[k]);
      const Ints most_inside =
          pair(select(edge.a > ints(0), last_x, first), select(edge.b > ints(0), last_y, first));
      slopes_[k].set(pair(edge.a, edge.b));
      offsets_[k].set(offset);
      best_offsets_[k] = offset + dot_pairs(slopes_[k].get(), most_inside);
    }
  }

  /// The lanes whose primitive certainly covers no sample of that lane's cell.
  HWY_INLINE Mask miss(Ints cells) const {
    Ints outside = ints(0);
    for (std::size_t k = 0; k < Corners; ++k) {
      outside = outside | (dot_pairs(slopes_[k].get(), cells) + best_offsets_[k]);
    }
    return outside < ints(0);
  }

  /// The samples that one primitive covers.
  HWY_INLINE Mask cover(int lane, Ints samples) const {
    Ints outside = ints(0);
    for (std::size_t k = 0; k < Corners; ++k) {
      outside = outside | (dot_pairs(ints(slopes_[k][lane]), samples) + ints(offsets_[k][lane]));
    }
    return outside > ints(-1);
  }

  static HWY_INLINE Floats depth(const DepthPlane& plane, Ints samples) {
    return plane.at(to_floats(samples & ints(0xFFFF)), to_floats(top_bits<16>(samples)));
  }

 private:
  std::array<Lanes<std::int32_t>, Corners> slopes_;
  std::array<Lanes<std::int32_t>, Corners> offsets_;
  std::array<Ints, Corners> best_offsets_;  ///< At the corner of a cell that is most inside.
};

/// The same for squares, whose edges are just bounds on x and y.
class SquareEdges {
 public:
  HWY_INLINE explicit SquareEdges(const Squares& squares) {
    const auto& [x, y] = squares.outline;
    first_.set(pair(step_from(x[0]), step_from(y[0])));
    last_.set(pair(step_from(x[2]) - ints(1), step_from(y[2]) - ints(1)));
  }

  static HWY_INLINE Mask miss(Ints /*cells*/) { return no_lanes(); }

  HWY_INLINE Mask cover(int lane, Ints samples) const {
    const Ints signs = ints(static_cast<std::int32_t>(0x80008000));
    return (((samples - ints(first_[lane])) | (ints(last_[lane]) - samples)) & signs) == ints(0);
  }

  static HWY_INLINE Floats depth(const DepthPlane& plane, Ints /*samples*/) {
    return plane.nearest;
  }

 private:
  /// The first step in the tile at or after a coordinate.
  static HWY_INLINE Ints step_from(Ints subpixels) {
    return hn::Max(hn::ShiftRight<kSubpixelsPerStepBits>(subpixels - ints(1)) + ints(1), ints(0));
  }

  Lanes<std::int32_t> first_, last_;
};

template <std::size_t Corners>
HWY_INLINE SmallEdges<Corners> small_edges(const Primitives<Corners>& primitives,
                                           const SampleGrid& grid) {
  return {primitives, grid};
}
HWY_INLINE SquareEdges small_edges(const Squares& squares, const SampleGrid& /*grid*/) {
  return SquareEdges(squares);
}

/// A cell to test: the pair (x, y) of its corner in steps, with the primitive's lane in the low
/// four bits, which are free since cells start on whole pixels.
using Visit = std::int32_t;
constexpr Visit kVisitLane = 15;

/// Lists the visits, and returns their number.
template <class Edges>
HWY_INLINE std::size_t plan_visits(const PixelBox& box, const Edges& edges, Mask walking,
                                   const SampleGrid& grid, Visit* visits) {
  const int cell_width = 1 << (grid.cell_width_bits + kStepBits);
  const int cell_height = 1 << (grid.cell_height_bits + kStepBits);
  const Ints left = hn::ShiftLeft<kStepBits>(box.left) & ints(-cell_width);
  const Ints right = hn::ShiftLeft<kStepBits>(box.right) & ints(-cell_width);
  const Ints top = hn::ShiftLeft<kStepBits>(box.top) & ints(-cell_height);
  const Ints last_cell = pair(right, hn::ShiftLeft<kStepBits>(box.bottom) & ints(-cell_height));
  const Ints to_next_row = ints(cell_height << 16) + left - right;

  std::size_t count = 0;
  for (Ints cell = pair(left, top); any(walking);) {
    // Two steps, since CompressStore is microcoded on some processors.
    const Mask touched = hn::AndNot(edges.miss(cell), walking);
    store(hn::Compress(cell | hn::Iota(kInts, 0), touched), visits + count);
    count += hn::CountTrue(kInts, touched);
    walking = hn::And(walking, cell < last_cell);
    cell = cell + select((cell & ints(0xFFFF)) == right, to_next_row, ints(cell_width));
  }
  return count;
}

/// Returns whether any sample passed the depth test.
template <class Shapes, class Target>
HWY_INLINE bool cover_small(const Shapes& primitives, Mask lanes, const DepthSources& sources,
                            const SampleGrid& grid, const Target target) {
  const auto edges = small_edges(primitives, grid);
  std::array<Visit, (kSmallCells + 1) * kLanes> visits;
  const std::size_t count = plan_visits(primitives.box, edges, lanes, grid, visits.data());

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
      const Samples samples{edges.cover(lane, at), edges.depth(plane, at),
                            ints(sources.record[lane]), sources.record[lane]};
      passed = hn::Or(passed, target.put(offset + static_cast<int>(part) * kLanes, samples));
    }
  }
  return any(passed);
}

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
