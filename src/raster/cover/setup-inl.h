// Primitive set-up, one primitive a lane: snapping, winding, the fill rule and the depth plane.

#if defined(PINHOLE_RASTER_COVER_SETUP_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_RASTER_COVER_SETUP_INL_H
#undef PINHOLE_RASTER_COVER_SETUP_INL_H
#else
#define PINHOLE_RASTER_COVER_SETUP_INL_H
#endif

#include "pipeline/projection-inl.h"
#include "raster/tile.hpp"
#include "simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

/// The vectors that a cell's samples take.
constexpr int kCellParts = kCellSamples / kLanes;

/// Each step of set-up runs over so many vectors, whose divisions the processor then overlaps.
constexpr std::uint32_t kVectorsAtOnce = 4;

/// The corners of triangles or convex quadrilaterals, in subpixels from the tile's corner.
template <std::size_t Corners>
struct Outline {
  std::array<Ints, Corners> x, y;
};

/// To the nearest 1/256 pixel. Coverage is exact integer arithmetic from here on.
HWY_INLINE Ints snap(Floats pixels, int tile_origin) {
  return round_to_ints(pixels * floats(1 << kSubpixelBits)) - ints(tile_origin << kSubpixelBits);
}

/// u × v. Its sign is exact: where the float product is too small to trust, the 32-bit one has not
/// overflowed.
HWY_INLINE Floats cross(Ints ux, Ints uy, Ints vx, Ints vy) {
  const Floats rounded = to_floats(ux) * to_floats(vy) - to_floats(uy) * to_floats(vx);
  return hn::IfThenElse(hn::Abs(rounded) < floats(0x1p30F), to_floats(ux * vy - uy * vx), rounded);
}

/// Twice the area of the triangle on three corners; positive where they run clockwise as seen.
template <std::size_t Corners>
HWY_INLINE Floats doubled_area(const Outline<Corners>& outline, int a, int b, int c) {
  return cross(outline.x[b] - outline.x[a], outline.y[b] - outline.y[a],
               outline.x[c] - outline.x[a], outline.y[c] - outline.y[a]);
}

/// A point is inside an edge where a · (x − x₀) + b · (y − y₀) + bias ≥ 0, with (x₀, y₀) on it.
struct EdgeFunction {
  Ints a, b, bias;
};

/// The top-left rule: a sample exactly on an edge is inside only if that is a left edge or a level
/// top one. Of two triangles that share an edge, it is so for exactly one.
HWY_INLINE Ints top_left_bias(Ints a, Ints b) {
  const Mask is_right = a < ints(0);
  const Mask is_bottom = hn::And(a == ints(0), b < ints(0));
  return select(hn::Or(is_right, is_bottom), ints(-1), ints(0));
}

template <std::size_t Corners>
HWY_INLINE EdgeFunction edge_from(const Outline<Corners>& outline, std::size_t corner,
                                  Mask clockwise) {
  const std::size_t next = (corner + 1) % Corners;
  const Ints dx = outline.x[next] - outline.x[corner];
  const Ints dy = outline.y[next] - outline.y[corner];
  const Ints a = select(clockwise, hn::Neg(dy), dy);
  const Ints b = select(clockwise, dx, hn::Neg(dx));
  return {a, b, top_left_bias(a, b)};
}

/// The tile's pixels that have a sample in a primitive's bounding box, both ends included.
struct PixelBox {
  Ints left, top, right, bottom;
  Ints longest_side;  ///< Of the whole primitive, in subpixels.

  HWY_INLINE Mask holds_samples() const { return hn::Not(hn::Or(left > right, top > bottom)); }
};

template <std::size_t Corners>
HWY_INLINE PixelBox pixel_box(const Outline<Corners>& outline, const SampleGrid& grid,
                              const PixelRect& tile) {
  Ints left = outline.x[0], right = left, top = outline.y[0], bottom = top;
  for (std::size_t corner = 1; corner < Corners; ++corner) {
    left = hn::Min(left, outline.x[corner]);
    right = hn::Max(right, outline.x[corner]);
    top = hn::Min(top, outline.y[corner]);
    bottom = hn::Max(bottom, outline.y[corner]);
  }
  const Ints up = ints((1 << kSubpixelBits) - 1 - grid.last_offset);
  const Ints down = ints(grid.first_offset);
  return {hn::Max(hn::ShiftRight<kSubpixelBits>(left + up), ints(0)),
          hn::Max(hn::ShiftRight<kSubpixelBits>(top + up), ints(0)),
          hn::Min(hn::ShiftRight<kSubpixelBits>(right - down), ints(tile.width() - 1)),
          hn::Min(hn::ShiftRight<kSubpixelBits>(bottom - down), ints(tile.height() - 1)),
          hn::Max(right - left, bottom - top)};
}

/// The change of a value per unit of x and of y.
struct Slopes {
  Floats per_x, per_y;
};

/// Turns the changes of a value along a triangle's first two sides into its slopes.
struct SlopeSolver {
  /// Slopes come out per `unit` subpixels.
  HWY_INLINE SlopeSolver(const Outline<3>& outline, Floats doubled_area, float unit) {
    const Floats scale =
        floats(unit) / select(where(doubled_area == floats(0)), floats(1), doubled_area);
    first = {to_floats(outline.y[2] - outline.y[0]) * scale,
             to_floats(outline.x[0] - outline.x[2]) * scale};
    second = {to_floats(outline.y[0] - outline.y[1]) * scale,
              to_floats(outline.x[1] - outline.x[0]) * scale};
  }

  HWY_INLINE Slopes operator()(Floats to_second_corner, Floats to_third_corner) const {
    return {to_second_corner * first.per_x + to_third_corner * second.per_x,
            to_second_corner * first.per_y + to_third_corner * second.per_y};
  }

  Slopes first, second;
};

/// Depth over the screen, in steps. It is anchored at the primitive and not at the tile, and never
/// accumulated, so a sample's depth does not depend on how the work was divided.
struct DepthPlane {
  Floats x, y, depth;
  Slopes slopes;
  /// Rounding in a sliver must not bring it nearer than its corners, which occlusion tests use.
  Floats nearest;

  HWY_INLINE Floats at(Floats sample_x, Floats sample_y) const {
    return hn::Min(depth + (slopes.per_x * (sample_x - x) + slopes.per_y * (sample_y - y)),
                   nearest);
  }
  HWY_INLINE Floats in_cell(const SampleGrid& grid, int column, int row, int part) const {
    return at(load(&grid.x_in_column[column][part * kLanes]),
              load(&grid.y_in_row[row][part * kLanes]));
  }
};

HWY_INLINE DepthPlane plane_of(const BlockCover& cover) {
  return {floats(cover.x),
          floats(cover.y),
          floats(cover.depth),
          {floats(cover.per_x), floats(cover.per_y)},
          floats(cover.nearest)};
}

HWY_INLINE Floats in_steps(Ints subpixels) {
  return to_floats(subpixels) * floats(1.0F / (1 << kSubpixelsPerStepBits));
}

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
