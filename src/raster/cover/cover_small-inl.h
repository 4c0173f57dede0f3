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

/// The depth planes and records of a vector of primitives, to be read one primitive at a time.
struct DepthSources {
  HWY_INLINE void set(const DepthPlane& plane) {
    x.set(plane.x);
    y.set(plane.y);
    depth.set(plane.depth);
    per_x.set(plane.slopes.per_x);
    per_y.set(plane.slopes.per_y);
    nearest.set(plane.nearest);
  }

  HWY_INLINE BlockCover operator[](int lane) const {
    return {x[lane], y[lane], depth[lane], per_x[lane], per_y[lane], nearest[lane], record[lane]};
  }

  Lanes<float> x, y, depth, per_x, per_y, nearest;
  Lanes<RecordId> record;
};

/// A vector of primitives, ready for coverage.
template <std::size_t Corners>
struct Primitives {
  Outline<Corners> outline;
  PixelBox box;
  DepthSources sources;
  Mask clockwise;
};

/// Points: upright rectangles, clockwise from the top left, each at one depth.
struct Squares : Primitives<4> {};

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

/// Edges over steps from the tile's corner: inside where slopes · (x, y) > limit. Samples lie on
/// whole steps, so dropping the limit's last four bits changes nothing.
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
      const Ints limit = hn::Not(hn::ShiftRight<kSubpixelsPerStepBits>(
          edge.bias - edge.a * primitives.outline.x[k] - edge.b * primitives.outline.y[k]));
      const Ints most_inside =
          pair(select(edge.a > ints(0), last_x, first), select(edge.b > ints(0), last_y, first));
      slopes_[k].set(pair(edge.a, edge.b));
      limits_[k].set(limit);
      cell_limits_[k] = limit - dot_pairs(slopes_[k].get(), most_inside);
    }
  }

  /// False only for the lanes whose primitive covers no sample of that lane's cell.
  HWY_INLINE Mask may_cover(Ints cells) const {
    Mask inside = dot_pairs(slopes_[0].get(), cells) > cell_limits_[0];
    for (std::size_t k = 1; k < Corners; ++k) {
      inside = hn::And(inside, dot_pairs(slopes_[k].get(), cells) > cell_limits_[k]);
    }
    return inside;
  }

  /// One primitive's edges, in all lanes.
  struct One {
    std::array<Ints, Corners> slopes, limits;

    HWY_INLINE Mask cover(Ints samples) const {
      Mask inside = dot_pairs(slopes[0], samples) > limits[0];
      for (std::size_t k = 1; k < Corners; ++k) {
        inside = hn::And(inside, dot_pairs(slopes[k], samples) > limits[k]);
      }
      return inside;
    }
  };
  HWY_INLINE One operator[](int lane) const {
    One one;
    for (std::size_t k = 0; k < Corners; ++k) {
      one.slopes[k] = ints(slopes_[k][lane]);
      one.limits[k] = ints(limits_[k][lane]);
    }
    return one;
  }

  static constexpr bool kIsLevel = false;

 private:
  std::array<Lanes<std::int32_t>, Corners> slopes_;
  std::array<Lanes<std::int32_t>, Corners> limits_;
  std::array<Ints, Corners> cell_limits_;  ///< For the corner of a cell that is most inside.
};

/// The same for squares, whose edges are just bounds on x and y.
class SquareEdges {
 public:
  HWY_INLINE explicit SquareEdges(const Squares& squares) {
    const auto& [x, y] = squares.outline;
    const Ints left = step_from(x[0]);
    const Ints top = step_from(y[0]);
    const Ints width = step_from(x[2]) - left;
    const Ints height = step_from(y[2]) - top;
    has_steps_ = hn::Min(width, height) > ints(0);
    first_.set(pair(left, top));
    reach_.set(pair(width - ints(1), height - ints(1)));
  }

  HWY_INLINE Mask may_cover(Ints /*cells*/) const { return has_steps_; }

  struct One {
    Ints first, reach;

    /// As an unsigned number, the way to a sample before the first is too long as well.
    HWY_INLINE Mask cover(Ints samples) const {
      const hn::Repartition<std::uint16_t, decltype(kInts)> halves;
      const auto way = hn::BitCast(halves, samples) - hn::BitCast(halves, first);
      return hn::BitCast(kInts, hn::SaturatedSub(way, hn::BitCast(halves, reach))) == ints(0);
    }
  };
  HWY_INLINE One operator[](int lane) const { return {ints(first_[lane]), ints(reach_[lane])}; }

  static constexpr bool kIsLevel = true;  ///< Each has one depth all over.

 private:
  /// The first step in the tile at or after a coordinate.
  static HWY_INLINE Ints step_from(Ints subpixels) {
    return hn::Max(hn::ShiftRight<kSubpixelsPerStepBits>(subpixels - ints(1)) + ints(1), ints(0));
  }

  Lanes<std::int32_t> first_, reach_;
  Mask has_steps_;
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
    const Mask touched = hn::And(edges.may_cover(cell), walking);
    store(compress(cell | hn::Iota(kInts, 0), touched), visits + count);
    count += count_lanes(touched);
    walking = hn::And(walking, cell < last_cell);
    cell = cell + select((cell & ints(0xFFFF)) == right, to_next_row, ints(cell_width));
  }
  return count;
}

/// Calls `put(offset, samples)` for each vector of the visited cells.
template <class Edges, class Target, class Put>
HWY_INLINE Mask visit_cells(std::span<const Visit> visits, const Edges& edges,
                            const DepthSources& sources, const SampleGrid& grid,
                            const Target& target, const Put& put) {
  std::array<Ints, kCellParts> in_cell;
  for (int part = 0; part < kCellParts; ++part) {
    in_cell[part] = pair(load(&grid.x[part * kLanes]), load(&grid.y[part * kLanes]));
  }
  const int column_shift = kStepBits + grid.cell_width_bits;
  const int row_shift = 16 + kStepBits + grid.cell_height_bits;

  const auto column_of = [&](Visit visit) { return (visit & 0xFFFF) >> column_shift; };
  const auto row_of = [&](Visit visit) { return visit >> row_shift; };
  const auto block_at = [&](Visit visit) { return block_of(column_of(visit), row_of(visit)); };

  Mask passed = no_lanes();
  const Visit* const end = visits.data() + visits.size();
  // The inner loop makes no calls, so its vectors can stay in registers.
  for (const Visit* visit = visits.data(); visit != end;) {
    open_block(target.tile, target.visibility, block_at(*visit));
    for (; visit != end && target.visibility.cover[block_at(*visit)] == kOpenBlock; ++visit) {
      const int lane = *visit & kVisitLane;
      const int column = column_of(*visit);
      const int row = row_of(*visit);
      const std::size_t offset = cell_offset(column, row);
      const Ints corner = ints(*visit & ~kVisitLane);
      const auto outline = edges[lane];
      const DepthPlane plane = plane_of(sources[lane]);
      std::array<Samples, kCellParts> parts;
      for (int part = 0; part < kCellParts; ++part) {
        parts[part] = {outline.cover(corner + in_cell[part]),
                       Edges::kIsLevel ? plane.nearest : plane.in_cell(grid, column, row, part),
                       ints(sources.record[lane]), sources.record[lane]};
      }
      for (std::size_t part = 0; part < kCellParts; ++part) {
        passed = hn::Or(passed, put(offset + part * kLanes, parts[part]));
      }
    }
  }
  return passed;
}

/// Returns whether any sample passed the depth test.
template <class Shapes, class Target>
HWY_INLINE bool cover_small(const Shapes& primitives, Mask lanes, const SampleGrid& grid,
                            const Target target) {
  const auto edges = small_edges(primitives, grid);
  std::array<Visit, (kSmallCells + 1) * kLanes> planned;
  const std::span visits(planned.data(),
                         plan_visits(primitives.box, edges, lanes, grid, planned.data()));
  return any(put_samples(target, [&](const auto& put) HWY_ATTR {
    return visit_cells(visits, edges, primitives.sources, grid, target, put);
  }));
}

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
