// The stacks of translucent layers that lie in front of the opaque samples.

#if defined(PINHOLE_RASTER_COVER_LAYERS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_RASTER_COVER_LAYERS_INL_H
#undef PINHOLE_RASTER_COVER_LAYERS_INL_H
#else
#define PINHOLE_RASTER_COVER_LAYERS_INL_H
#endif

#include <algorithm>
#include <tuple>
#include <vector>

#include "raster/cover/depth-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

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
