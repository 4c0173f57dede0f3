// Coverage of one large primitive: its blocks are tested a vector at a time, then the cells of
// the blocks that an edge crosses, then the samples of those cells.

#if defined(PINHOLE_RASTER_COVER_COVER_LARGE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_RASTER_COVER_COVER_LARGE_INL_H
#undef PINHOLE_RASTER_COVER_COVER_LARGE_INL_H
#else
#define PINHOLE_RASTER_COVER_COVER_LARGE_INL_H
#endif

#include <bit>

#include "raster/cover/cover_small-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

/// An edge over whole pixels from the tile's corner. A sample is inside where
/// a · x + b · y + offset + (its own share) ≥ 0, with (x, y) its cell's corner. That is the edge
/// function divided by 256 and rounded down, which keeps its sign and fits 32 bits.
struct LargeEdge {
  /// From the coefficients of an EdgeFunction, and a point on it.
  HWY_INLINE LargeEdge(std::int32_t edge_a, std::int32_t edge_b, std::int32_t bias, std::int64_t x,
                       std::int64_t y)
      : a(edge_a), b(edge_b) {
    const std::int64_t exact = bias - a * x - b * y;
    remainder = static_cast<std::int32_t>(exact & 255) >> kSubpixelsPerStepBits;
    // An edge that misses the tile is moved up to it.
    constexpr int kMostPixels = 128;
    offset = static_cast<std::int32_t>(std::clamp<std::int64_t>(exact >> kSubpixelBits,
                                                                -rise(kMostPixels, kMostPixels) - 1,
                                                                -fall(kMostPixels, kMostPixels)));
  }
  LargeEdge() = default;

  /// How far the function can go up, and down, within a rectangle of pixels.
  HWY_INLINE std::int32_t rise(int width, int height) const {
    return std::max(a, 0) * width + std::max(b, 0) * height;
  }
  HWY_INLINE std::int32_t fall(int width, int height) const {
    return std::min(a, 0) * width + std::min(b, 0) * height;
  }
  HWY_INLINE Ints at(Ints x, Ints y) const { return ints(a) * x + ints(b) * y + ints(offset); }
  /// For samples given in steps from their cell's corner.
  HWY_INLINE Ints share(Ints x, Ints y) const {
    return hn::ShiftRight<kStepBits>(ints(a) * x + ints(b) * y + ints(remainder));
  }

  std::int32_t a, b, offset, remainder;
};

template <std::size_t Corners, class Target>
class LargePrimitive {
 public:
  HWY_INLINE LargePrimitive(const std::array<LargeEdge, Corners>& edges, const BlockCover& cover,
                            const SampleGrid& grid, const Target& target)
      : edges_(edges),
        plane_(plane_of(cover)),
        record_(cover.record),
        order_(order_of(target.records, cover.record)),
        cover_(static_cast<CoverIndex>(target.tile.covers.size())),
        width_bits_(grid.cell_width_bits),
        height_bits_(grid.cell_height_bits),
        grid_(grid),
        target_(target) {
    target.tile.covers.push_back(cover);
    for (int part = 0; part < kCellParts; ++part) {
      const Ints x = load(&grid.x[part * kLanes]);
      const Ints y = load(&grid.y[part * kLanes]);
      for (std::size_t k = 0; k < Corners; ++k) shares_[part][k] = edges[k].share(x, y);
    }
  }

  /// Covers the blocks under a box of pixels. Returns whether any sample passed the depth test.
  HWY_INLINE bool cover(const PixelRect& box) {
    const int width_bits = width_bits_ + kBlockBits;
    const int height_bits = height_bits_ + kBlockBits;
    const BlockSpan blocks(box, width_bits, height_bits);
    Mask passed = no_lanes();
    for (int base = blocks.first_vector(); base < blocks.end; base += kLanes) {
      const Ints block = counting_from(base);
      const Ints column = block & ints(kBlockColumns - 1);
      const Ints x = hn::ShiftLeftSame(column, width_bits);
      const Ints y = hn::ShiftLeftSame(hn::ShiftRight<3>(block), height_bits);
      const Overlap overlap = overlap_of(x, y, 1 << width_bits, 1 << height_bits);
      const Mask touched = hn::And(mask_from_bits(blocks.holds(base)), overlap.some);
      if (!any(touched)) continue;

      const DepthRange range = depth_over_blocks(x, y);
      const Mask shows =
          hn::AndNot(behind_blocks(target_.visibility, base, range, order_), touched);
      const Mask laid =
          lay_cover(target_, base, hn::And(shows, overlap.whole), range, cover_, order_);
      passed = hn::Or(passed, laid);

      for (unsigned rest = lane_bits(hn::AndNot(laid, shows)); rest != 0; rest &= rest - 1) {
        const int lane = std::countr_zero(rest);
        open_block(target_.tile, target_.visibility, base + lane);
        passed = hn::Or(passed, cut_block(block_left(base + lane), block_top(base + lane)));
      }
    }
    if (!any(passed)) target_.tile.covers.pop_back();
    return any(passed);
  }

 private:
  static_assert(kBlockColumns == 1 << 3);

  struct Overlap {
    Mask some;   ///< False only if no sample is inside.
    Mask whole;  ///< True only if every sample is.
  };

  HWY_INLINE Overlap overlap_of(Ints x, Ints y, int width, int height) const {
    Ints best = ints(0);
    Ints worst = ints(0);
    for (const LargeEdge& edge : edges_) {
      const Ints at_corner = edge.at(x, y);
      best = best | (at_corner + ints(edge.rise(width, height)));
      worst = worst | (at_corner + ints(edge.fall(width, height)));
    }
    return {best > ints(-1), worst > ints(-1)};
  }

  /// Rounding is monotonic, so the depths at a block's corners bound those of its samples exactly.
  HWY_INLINE DepthRange depth_over_blocks(Ints x, Ints y) const {
    const Floats left = to_floats(hn::ShiftLeft<kStepBits>(x));
    const Floats top = to_floats(hn::ShiftLeft<kStepBits>(y));
    const Floats right =
        left + floats(static_cast<float>(1 << (width_bits_ + kBlockBits + kStepBits)));
    const Floats bottom =
        top + floats(static_cast<float>(1 << (height_bits_ + kBlockBits + kStepBits)));
    const Mask rightward = where(plane_.slopes.per_x > floats(0));
    const Mask downward = where(plane_.slopes.per_y > floats(0));

    return {plane_.at(select(rightward, left, right), select(downward, top, bottom)),
            plane_.at(select(rightward, right, left), select(downward, bottom, top))};
  }

  /// Tests the samples of the cells in a block that the primitive may touch.
  HWY_INLINE Mask cut_block(int left, int top) const {
    constexpr int kCells = kBlockSide * kBlockSide;
    alignas(64) std::array<std::array<std::int32_t, kCells>, Corners> at_corners;
    unsigned touched = 0;
    for (int base = 0; base < kCells; base += kLanes) {
      const Ints cell = counting_from(base);
      const Ints x = hn::ShiftLeftSame(ints(left) + (cell & ints(kBlockSide - 1)), width_bits_);
      const Ints y = hn::ShiftLeftSame(ints(top) + hn::ShiftRight<kBlockBits>(cell), height_bits_);
      for (std::size_t k = 0; k < Corners; ++k) store(edges_[k].at(x, y), &at_corners[k][base]);
      touched |= lane_bits(overlap_of(x, y, 1 << width_bits_, 1 << height_bits_).some) << base;
    }
    return put_samples(
        target_, [&](const auto& put) HWY_ATTR __attribute__((always_inline)) {
          Mask passed = no_lanes();
          for (unsigned rest = touched; rest != 0; rest &= rest - 1) {
            const unsigned cell = std::countr_zero(rest);
            const int column = left + static_cast<int>(cell % kBlockSide);
            const int row = top + static_cast<int>(cell / kBlockSide);
            const std::size_t offset = cell_offset(column, row);
            std::array<Samples, kCellParts> parts;
            for (int part = 0; part < kCellParts; ++part) {
              Ints outside = ints(0);
              for (std::size_t k = 0; k < Corners; ++k) {
                outside = outside | (ints(at_corners[k][cell]) + shares_[part][k]);
              }
              parts[part] = {outside > ints(-1), plane_.in_cell(grid_, column, row, part),
                             ints(record_), record_};
            }
            for (std::size_t part = 0; part < kCellParts; ++part) {
              passed = hn::Or(passed, put(offset + part * kLanes, parts[part]));
            }
          }
          return passed;
        });
  }

  const std::array<LargeEdge, Corners> edges_;
  const DepthPlane plane_;
  const RecordId record_;
  const Order order_;
  const CoverIndex cover_;
  const int width_bits_;
  const int height_bits_;
  const SampleGrid& grid_;
  const Target target_;
  std::array<std::array<Ints, Corners>, kCellParts> shares_;
};

/// Returns whether any sample passed the depth test.
template <std::size_t Corners, class Target>
HWY_NOINLINE bool cover_large(const Primitives<Corners>& primitives, Mask lanes,
                              const SampleGrid& grid, const Target& target) {
  std::array<Lanes<std::int32_t>, Corners> a, b, bias, x, y;
  for (std::size_t k = 0; k < Corners; ++k) {
    const EdgeFunction edge = edge_from(primitives.outline, k, primitives.clockwise);
    a[k].set(edge.a);
    b[k].set(edge.b);
    bias[k].set(edge.bias);
    x[k].set(primitives.outline.x[k]);
    y[k].set(primitives.outline.y[k]);
  }
  Lanes<std::int32_t> left, top, right, bottom;
  left.set(primitives.box.left);
  top.set(primitives.box.top);
  right.set(primitives.box.right);
  bottom.set(primitives.box.bottom);

  bool passed = false;
  for (unsigned rest = lane_bits(lanes); rest != 0; rest &= rest - 1) {
    const int lane = std::countr_zero(rest);
    std::array<LargeEdge, Corners> edges;
    for (std::size_t k = 0; k < Corners; ++k) {
      edges[k] = {a[k][lane], b[k][lane], bias[k][lane], x[k][lane], y[k][lane]};
    }
    passed |= LargePrimitive(edges, primitives.sources[lane], grid, target)
                  .cover(PixelRect::of(left[lane], top[lane], right[lane], bottom[lane]));
  }
  return passed;
}

/// Puts the samples of some lanes' primitives into a target. Returns whether any passed.
template <class Shapes, class Target>
HWY_NOINLINE bool cover(const Shapes& primitives, Mask lanes, const SampleGrid& grid,
                        const Target& target) {
  const Mask small = is_small(primitives.box, grid);
  const Mask large = hn::AndNot(small, lanes);
  bool passed = any(large) && cover_large(primitives, large, grid, target);
  passed |= cover_small(primitives, hn::And(small, lanes), grid, target);
  return passed;
}

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
