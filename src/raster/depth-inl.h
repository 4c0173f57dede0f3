// The depth test, for opaque and for translucent primitives. Each target takes a vector of
// samples through `put`, and says whether any of them passed.

#if defined(PINHOLE_RASTER_DEPTH_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_RASTER_DEPTH_INL_H
#undef PINHOLE_RASTER_DEPTH_INL_H
#else
#define PINHOLE_RASTER_DEPTH_INL_H
#endif

#include "raster/frame.hpp"
#include "raster/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

HWY_INLINE Order order_of(const Quad* records, RecordId record) {
  return std::bit_cast<Order>(records[record][0]);
}

/// Samples of one primitive, or of one stroke, for which `record` then stands in comparisons.
struct Samples {
  Mask covered;
  Floats depth;
  Ints records;
  RecordId record;
};

HWY_NOINLINE inline Mask later_than(const Quad* records, RecordId record, const RecordId* others) {
  const Ints orders = all_equal(load(others)) ? ints(order_of(records, *others))
                                              : bits_of(gather_quads(records, others).x);
  return ints(order_of(records, record)) > orders;
}

/// The nearer wins; at equal depth, the later in the scene, whichever was drawn first.
HWY_INLINE Mask in_front(const Quad* records, const Samples& samples, Floats other_depth,
                         const RecordId* others) {
  const Mask nearer = hn::And(samples.covered, where(samples.depth > other_depth));
  const Mask tied = hn::And(samples.covered, where(samples.depth == other_depth));
  if (HWY_LIKELY(!any(tied))) return nearer;
  return hn::Or(nearer, hn::And(tied, later_than(records, samples.record, others)));
}

/// Keeps the front primitive at each sample.
struct OpaqueTarget {
  static constexpr bool kHides = true;

  Visibility& visibility;
  const Quad* records;

  HWY_INLINE Mask put(int offset, const Samples& samples) const {
    float* depth = &visibility.depth[offset];
    RecordId* record = &visibility.record[offset];
    const Floats old_depth = load(depth);
    const Mask wins = in_front(records, samples, old_depth, record);
    store(select(wins, samples.depth, old_depth), depth);
    store(select(wins, samples.records, load(record)), record);
    return wins;
  }
};

/// Keeps, in order, every primitive in front of the opaque one. Surfaces that intersect are
/// therefore right at each sample.
struct LayerTarget {
  static constexpr bool kHides = false;
  static constexpr int kLayerWords = 2 * kLanes;

  Visibility& visibility;
  const Quad* records;
  Tile& tile;

  HWY_INLINE Mask put(int offset, Samples samples) const {
    samples.covered =
        in_front(records, samples, load(&visibility.depth[offset]), &visibility.record[offset]);
    if (any(samples.covered)) insert(tile.layers[offset / kLanes], samples);
    return samples.covered;
  }

  HWY_INLINE Mask in_front_of(const std::int32_t* layer, const Samples& samples) const {
    return in_front(records, samples, bits_as_floats(load(layer)), layer + kLanes);
  }

  /// An insertion sort in every lane. Primitives mostly arrive front to back, so it starts behind.
  HWY_INLINE void insert(LayerStack& stack, const Samples& samples) const {
    std::int32_t* const end = stack.data() + stack.size();
    std::int32_t* layer = end;
    while (layer != stack.data() && any(in_front_of(layer - kLayerWords, samples))) {
      layer -= kLayerWords;
    }

    Ints depth = bits_of(select(samples.covered, samples.depth, floats(kNoDepth)));
    Ints record = hn::IfThenElseZero(samples.covered, samples.records);
    for (Mask moves = no_lanes(); layer != end; layer += kLayerWords) {
      moves = hn::Or(moves, in_front_of(layer, samples));
      const Ints old_depth = load(layer);
      const Ints old_record = load(layer + kLanes);
      store(select(moves, depth, old_depth), layer);
      store(select(moves, record, old_record), layer + kLanes);
      depth = select(moves, old_depth, depth);
      record = select(moves, old_record, record);
    }
    if (all(record == ints(kNoRecord))) return;

    stack.resize(stack.size() + kLayerWords);
    store(depth, &stack[stack.size() - kLayerWords]);
    store(record, &stack[stack.size() - kLanes]);
    tile.layer_bytes += kLayerWords * sizeof(std::int32_t);
  }
};

HWY_INLINE void clear(Visibility& visibility, int columns, int rows) {
  for (int row = 0; row < rows; ++row) {
    for (int offset = cell_offset(0, row); offset < cell_offset(columns, row); offset += kLanes) {
      store(floats(kNoDepth), &visibility.depth[offset]);
      store(ints(kNoRecord), &visibility.record[offset]);
    }
  }
  visibility.farthest.fill(kNoDepth);
}

/// The farthest depth in some cells, both ends included.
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
  for (int row = cells.top >> kBlockBits; row <= cells.bottom >> kBlockBits; ++row) {
    for (int column = cells.left >> kBlockBits; column <= cells.right >> kBlockBits; ++column) {
      float& known = visibility.farthest[row * kBlockColumns + column];
      if (known > depth) continue;
      const PixelRect block =
          PixelRect::of(column * kBlockSide, row * kBlockSide, (column + 1) * kBlockSide - 1,
                        (row + 1) * kBlockSide - 1);
      known = hn::GetLane(hn::MinOfLanes(kFloats, farthest_in(visibility, block)));
      if (known > depth) continue;
      if (!all(where(farthest_in(visibility, block & cells) > floats(depth)))) return false;
    }
  }
  return true;
}

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
