// The depth test, for opaque and for translucent primitives. Each target takes a vector of
// samples through `put`, and says whether any of them passed.

#if defined(PINHOLE_RASTER_DEPTH_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_RASTER_DEPTH_INL_H
#undef PINHOLE_RASTER_DEPTH_INL_H
#else
#define PINHOLE_RASTER_DEPTH_INL_H
#endif

#include <algorithm>
#include <bit>
#include <tuple>
#include <vector>

#include "raster/frame.hpp"
#include "raster/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

HWY_INLINE Order order_of(const float* records, RecordId record) {
  return std::bit_cast<Order>(records[record]);
}

/// Samples of one primitive, or of one stroke, for which `record` then stands in comparisons.
struct Samples {
  Mask covered;
  Floats depth;
  Ints records;
  RecordId record;
};

HWY_NOINLINE inline Mask later_than(const float* records, RecordId record, const RecordId* others) {
  const Ints orders = all_equal(load(others)) ? ints(order_of(records, *others))
                                              : bits_of(gather_quads(records, others).x);
  return ints(order_of(records, record)) > orders;
}

/// The nearer wins; at equal depth, the later in the scene, whichever was drawn first.
HWY_INLINE Mask in_front(const float* records, const Samples& samples, Floats other_depth,
                         const RecordId* others) {
  const Mask nearer = hn::And(samples.covered, where(samples.depth > other_depth));
  const Mask tied = hn::And(samples.covered, where(samples.depth == other_depth));
  if (HWY_LIKELY(!any(tied))) return nearer;
  return hn::Or(nearer, hn::And(tied, later_than(records, samples.record, others)));
}

/// Keeps the front primitive at each sample.
struct OpaqueTarget {
  static constexpr bool kHides = true;

  Tile& tile;
  Visibility& visibility;
  const float* records;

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

  Tile& tile;
  Visibility& visibility;
  const float* records;

  HWY_INLINE Mask put(int offset, Samples samples) const {
    samples.covered =
        in_front(records, samples, load(&visibility.depth[offset]), &visibility.record[offset]);
    if (any(samples.covered)) insert(offset / kLanes, samples);
    return samples.covered;
  }

  HWY_INLINE Mask in_front_of(const std::int32_t* layer, const Samples& samples) const {
    return in_front(records, samples, bits_as_floats(load(layer)), layer + kLanes);
  }

  /// An insertion sort in every lane. Primitives mostly arrive front to back, so it starts behind.
  /// Where that would take long, it stops early and leaves the stack to `sort_layers`.
  HWY_INLINE void insert(int index, const Samples& samples) const {
    constexpr int kMostLayersPassed = 128;
    LayerStack& stack = tile.layers[index];
    std::int32_t* const end = stack.data() + stack.size();
    std::int32_t* layer = end;
    for (; layer != stack.data() && any(in_front_of(layer - kLayerWords, samples));
         layer -= kLayerWords) {
      if (end - layer == kMostLayersPassed * kLayerWords) {
        tile.unsorted_layers.set(index);
        break;
      }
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
    if (!all(record == ints(kNoRecord))) append(stack, depth, record);
  }

  HWY_INLINE void append(LayerStack& stack, Ints depth, Ints record) const {
    stack.resize(stack.size() + kLayerWords);
    store(depth, &stack[stack.size() - kLayerWords]);
    store(record, &stack[stack.size() - kLanes]);
    tile.translucent_bytes += kLayerWords * sizeof(std::int32_t);
  }
};

HWY_NOINLINE inline void sort_layers(LayerStack& stack, const float* records) {
  std::vector<std::tuple<float, Order, RecordId>> fragments(stack.size() /
                                                            LayerTarget::kLayerWords);
  for (int lane = 0; lane < kLanes; ++lane) {
    for (std::size_t layer = 0; layer < fragments.size(); ++layer) {
      const std::int32_t* words = &stack[layer * LayerTarget::kLayerWords + lane];
      fragments[layer] = {std::bit_cast<float>(words[0]), order_of(records, words[kLanes]),
                          words[kLanes]};
    }
    std::sort(fragments.rbegin(), fragments.rend());
    for (std::size_t layer = 0; layer < fragments.size(); ++layer) {
      std::int32_t* words = &stack[layer * LayerTarget::kLayerWords + lane];
      words[0] = std::bit_cast<std::int32_t>(std::get<float>(fragments[layer]));
      words[kLanes] = std::get<2>(fragments[layer]);
    }
  }
}

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
