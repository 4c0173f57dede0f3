// Depth tests on whole blocks. They settle most of a large primitive, and all of a hidden one,
// without touching a sample.

#if defined(PINHOLE_RASTER_COVER_BLOCKS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_RASTER_COVER_BLOCKS_INL_H
#undef PINHOLE_RASTER_COVER_BLOCKS_INL_H
#else
#define PINHOLE_RASTER_COVER_BLOCKS_INL_H
#endif

#include <bit>
#include <tuple>
#include <utility>

#include "raster/cover/depth-inl.h"
#include "raster/cover/layers-inl.h"
#include "raster/cover/setup-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

HWY_INLINE void clear(Visibility& visibility) {
  visibility.cover.fill(kBackgroundCover);
  visibility.farthest.fill(kNoDepth);
  visibility.nearest.fill(kNoDepth);
  visibility.order.fill(0);
}

/// A cover's depth at the vector of samples that starts at the block's n-th.
HWY_INLINE Floats depth_in_block(const BlockCover& cover, const SampleGrid& grid, int block,
                                 int sample) {
  const int cell = sample / kCellSamples;
  return plane_of(cover).in_cell(grid, block_left(block) + cell % kBlockSide,
                                 block_top(block) + cell / kBlockSide,
                                 sample % kCellSamples / kLanes);
}

/// Writes a block's cover to its samples, and its translucent covers to their layers.
HWY_NOINLINE inline void write_out_block(Tile& tile, Visibility& visibility, int block) {
  const CoverIndex index = std::exchange(visibility.cover[block], kOpenBlock);
  const BlockCover cover = tile.covers[index];
  visibility.nearest[block] = -kNoDepth;
  const SampleGrid& grid = *tile.grid;
  const DepthPlane plane = plane_of(cover);
  const int left = block_left(block);
  for (int row = block_top(block); row < block_top(block) + kBlockSide; ++row) {
    for (int sample = 0; sample < kBlockSide * kCellSamples; sample += kLanes) {
      const int offset = cell_offset(left, row) + sample;
      store(index == kBackgroundCover ? floats(kNoDepth)
                                      : plane.in_cell(grid, left + sample / kCellSamples, row,
                                                      sample % kCellSamples / kLanes),
            &visibility.depth[offset]);
      store(ints(cover.record), &visibility.record[offset]);
    }
  }
  if (&visibility != &tile.opaque) return;

  const LayerTarget layers{tile, visibility, tile.records.data()};
  for (const TranslucentCover& added : tile.translucent_covers[block]) {
    const BlockCover over = tile.covers[added.cover];
    for (int sample = 0; sample < kBlockSamples; sample += kLanes) {
      layers.append(tile.layers[offset_in_block(block, sample) / kLanes],
                    bits_of(depth_in_block(over, *tile.grid, block, sample)), ints(over.record));
    }
  }
}

HWY_INLINE void open_block(Tile& tile, Visibility& visibility, int block) {
  if (HWY_UNLIKELY(visibility.cover[block] != kOpenBlock)) write_out_block(tile, visibility, block);
}

/// The blocks under a rectangle, to be gone through a vector at a time.
struct BlockSpan {
  /// A block is 2^`width_bits` by 2^`height_bits` of the rectangle's units.
  HWY_INLINE BlockSpan(const PixelRect& rect, int width_bits, int height_bits)
      : first((rect.top >> height_bits) * kBlockColumns),
        end(((rect.bottom >> height_bits) + 1) * kBlockColumns),
        columns((2U << (rect.right >> width_bits)) - (1U << (rect.left >> width_bits))) {}

  HWY_INLINE int first_vector() const { return first & -kLanes; }
  /// A bit for each of the blocks from `base` on that is under it.
  HWY_INLINE unsigned holds(int base) const {
    if constexpr (kLanes <= kBlockColumns) {
      return columns >> base % kBlockColumns & ~(~0U << kLanes);
    }
    return (base < first ? 0 : columns) |
           (base + kBlockColumns < end ? columns << kBlockColumns : 0);
  }

  int first, end;
  unsigned columns;
};

HWY_INLINE Mask mask_from_bits(unsigned bits) {
  return hn::TestBit(ints(static_cast<std::int32_t>(bits)), ints(1) << hn::Iota(kInts, 0));
}

/// Bounds on a primitive's depth, in one block a lane.
struct DepthRange {
  Floats farthest, nearest;
};

/// The blocks, from `first` on, in which a primitive is certainly hidden.
HWY_INLINE Mask behind_blocks(const Visibility& visibility, int first, const DepthRange& range,
                              Order order) {
  const Floats farthest = load(&visibility.farthest[first]);
  const Mask loses_ties = hn::AndNot(load(&visibility.cover[first]) == ints(kOpenBlock),
                                     ints(order) < load(&visibility.order[first]));
  return hn::Or(where(range.nearest < farthest),
                hn::And(loses_ties, where(range.nearest == farthest)));
}

/// The blocks, never open ones, in which it is certainly in front.
HWY_INLINE Mask before_blocks(const Visibility& visibility, int first, const DepthRange& range,
                              Order order) {
  const Floats nearest = load(&visibility.nearest[first]);
  const Mask wins_ties = ints(order) > load(&visibility.order[first]);
  return hn::Or(where(range.farthest > nearest),
                hn::And(wins_ties, where(range.farthest == nearest)));
}

/// Makes a primitive the cover of the blocks that lie wholly inside it. Returns those that this
/// settled; the others need their samples tested.
HWY_INLINE Mask lay_cover(const OpaqueTarget& target, int first, Mask covered,
                          const DepthRange& range, CoverIndex cover, Order order) {
  Visibility& blocks = target.visibility;
  const Mask laid = hn::And(covered, before_blocks(blocks, first, range, order));
  const Floats farthest = load(&blocks.farthest[first]);
  store(select(covered, hn::Max(farthest, range.farthest), farthest), &blocks.farthest[first]);
  store(select(laid, range.nearest, load(&blocks.nearest[first])), &blocks.nearest[first]);
  store(select(laid, ints(cover), load(&blocks.cover[first])), &blocks.cover[first]);
  store(select(laid, ints(order), load(&blocks.order[first])), &blocks.order[first]);
  return laid;
}

/// Fails if the new cover's depths overlap another's, so that their order may differ between
/// samples.
HWY_INLINE bool insert_cover(std::vector<TranslucentCover>& translucent_covers,
                             const TranslucentCover& added) {
  const auto in_front = [](const TranslucentCover& a, const TranslucentCover& b) {
    return std::tie(a.farthest, a.order) > std::tie(b.nearest, b.order);
  };
  auto place = translucent_covers.end();
  while (place != translucent_covers.begin() && in_front(added, place[-1])) --place;
  if (place != translucent_covers.begin() && !in_front(place[-1], added)) return false;
  if (place == translucent_covers.end()) {
    translucent_covers.push_back(added);  // The usual case, and much cheaper.
  } else {
    translucent_covers.insert(place, added);
  }
  return true;
}

HWY_INLINE Mask lay_cover(const LayerTarget& target, int first, Mask covered,
                          const DepthRange& range, CoverIndex cover, Order order) {
  Lanes<float> farthest, nearest;
  farthest.set(range.farthest);
  nearest.set(range.nearest);
  unsigned laid = 0;
  const Mask shows = hn::And(covered, before_blocks(target.visibility, first, range, order));
  for (unsigned rest = lane_bits(shows); rest != 0; rest &= rest - 1) {
    const int lane = std::countr_zero(rest);
    if (insert_cover(target.tile.translucent_covers[first + lane],
                     {cover, order, farthest[lane], nearest[lane]})) {
      laid |= 1U << lane;
      target.tile.translucent_bytes += sizeof(TranslucentCover);
    }
  }
  return mask_from_bits(laid);
}

/// The farthest depth in some cells of an open block, both ends included.
HWY_INLINE Floats farthest_in(const Visibility& visibility, const PixelRect& cells) {
  Floats farthest = floats(-kNoDepth);
  for (int row = cells.top; row <= cells.bottom; ++row) {
    for (int offset = cell_offset(cells.left, row); offset < cell_offset(cells.right + 1, row);
         offset += kLanes) {
      farthest = hn::Min(farthest, load(&visibility.depth[offset]));
    }
  }
  return farthest;
}

/// Whether every sample in some cells is nearer than `depth`. What it learns of whole blocks is
/// kept for the next test.
HWY_INLINE bool hides(Visibility& visibility, const PixelRect& cells, float depth) {
  constexpr int kLast = kBlockSide - 1;
  const BlockSpan blocks(cells, kBlockBits, kBlockBits);
  for (int base = blocks.first_vector(); base < blocks.end; base += kLanes) {
    const Mask is_settled = where(load(&visibility.farthest[base]) > floats(depth));
    for (unsigned rest = blocks.holds(base) & ~lane_bits(is_settled); rest != 0; rest &= rest - 1) {
      const int block = base + std::countr_zero(rest);
      if (visibility.cover[block] != kOpenBlock) return false;
      const int left = block_left(block);
      const int top = block_top(block);
      const PixelRect whole = PixelRect::of(left, top, left + kLast, top + kLast);
      if (!all(where(farthest_in(visibility, whole & cells) > floats(depth)))) return false;
      visibility.farthest[block] =
          hn::GetLane(hn::MinOfLanes(kFloats, farthest_in(visibility, whole)));
    }
  }
  return true;
}

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
