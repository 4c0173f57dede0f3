// The stacks of translucent layers that lie in front of the opaque samples.

#if defined(PINHOLE_RASTER_COVER_LAYERS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_RASTER_COVER_LAYERS_INL_H
#undef PINHOLE_RASTER_COVER_LAYERS_INL_H
#else
#define PINHOLE_RASTER_COVER_LAYERS_INL_H
#endif

#include <algorithm>
#include <bit>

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
  /// Once that takes long, the stack only grows at its end, and is left to `sort_layers`.
  HWY_INLINE void insert(int index, const Samples& samples) const {
    constexpr int kMostLayersPassed = 16;
    LayerStack& stack = tile.layers[index];
    if (tile.unsorted_layers[index]) return add_unsorted(stack, samples);
    std::int32_t* const end = stack.data() + stack.size();
    std::int32_t* layer = end;
    for (; layer != stack.data() && any(in_front_of(layer - kLayerWords, samples));
         layer -= kLayerWords) {
      if (end - layer == kMostLayersPassed * kLayerWords) {
        tile.unsorted_layers[index] = true;
        return add_unsorted(stack, samples);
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

  HWY_NOINLINE void add_unsorted(LayerStack& stack, const Samples samples) const {
    const auto lanes_in_use = load(&stack[stack.size() - kLanes]) > ints(kNoRecord);
    if (any(hn::And(lanes_in_use, samples.covered))) {
      append(stack, bits_of(floats(kNoDepth)), ints(kNoRecord));
    }
    std::int32_t* const last = &stack[stack.size() - kLayerWords];
    store(select(samples.covered, bits_of(samples.depth), load(last)), last);
    store(select(samples.covered, samples.records, load(last + kLanes)), last + kLanes);
  }

  HWY_INLINE void append(LayerStack& stack, Ints depth, Ints record) const {
    stack.resize(stack.size() + kLayerWords);
    store(depth, &stack[stack.size() - kLayerWords]);
    store(record, &stack[stack.size() - kLanes]);
    tile.translucent_bytes += kLayerWords * sizeof(std::int32_t);
  }
};

/// Drops all but the first `words` of a stack.
HWY_INLINE void shorten(Tile& tile, LayerStack& stack, std::size_t words) {
  if (stack.size() <= words) return;
  tile.translucent_bytes -= (stack.size() - words) * sizeof(std::int32_t);
  stack.resize(words);
}

/// Batcher's merge exchange. Its steps do not depend on the data, so it sorts all lanes at once.
HWY_INLINE void sort_stack(LayerStack& stack, std::int32_t* orders) {
  const auto exchange = [&](std::size_t front, std::size_t back) HWY_ATTR {
    std::int32_t* const first = &stack[front * LayerTarget::kLayerWords];
    std::int32_t* const second = &stack[back * LayerTarget::kLayerWords];
    const Floats first_depth = bits_as_floats(load(first));
    const Floats second_depth = bits_as_floats(load(second));
    const Mask is_later = load(orders + back * kLanes) > load(orders + front * kLanes);
    const Mask swaps = hn::Or(where(second_depth > first_depth),
                              hn::And(where(second_depth == first_depth), is_later));
    const auto swap = [&](std::int32_t* a, std::int32_t* b) HWY_ATTR {
      const Ints old_a = load(a);
      const Ints old_b = load(b);
      store(select(swaps, old_b, old_a), a);
      store(select(swaps, old_a, old_b), b);
    };
    swap(first, second);
    swap(first + kLanes, second + kLanes);
    swap(orders + front * kLanes, orders + back * kLanes);
  };
  const std::size_t count = stack.size() / LayerTarget::kLayerWords;
  const std::size_t top_bit = std::bit_floor(count - 1);
  for (std::size_t bit = top_bit; bit > 0; bit /= 2) {
    // Each pass takes the layers whose `bit` is `wanted`, and those `distance` behind them.
    std::size_t wanted = 0;
    for (std::size_t distance = bit, reach = 2 * top_bit; reach > bit; distance = reach - bit) {
      for (std::size_t k = wanted; k + distance < count; k += 1 + (((k + 1) & bit) ^ wanted)) {
        exchange(k, k + distance);
      }
      wanted = bit;
      reach /= 2;
    }
  }
}

HWY_NOINLINE inline void sort_layers(Tile& tile) {
  if (tile.unsorted_layers.none()) return;
  Buffer<std::int32_t> orders;
  for (std::size_t index = 0; index < tile.layers.size(); ++index) {
    if (!tile.unsorted_layers[index]) continue;
    LayerStack& stack = tile.layers[index];
    orders.resize(stack.size() / 2);
    for (std::size_t at = 0; at < orders.size(); at += kLanes) {
      store(bits_of(gather_vec4s(tile.records.data(), &stack[2 * at + kLanes]).x), &orders[at]);
    }
    sort_stack(stack, orders.data());
    while (all(load(&stack[stack.size() - kLanes]) == ints(kNoRecord))) {
      shorten(tile, stack, stack.size() - LayerTarget::kLayerWords);
    }
  }
  tile.unsorted_layers.reset();
}

struct Layer {
  Floats depth;
  Ints records;
};

/// Each sample's farthest fragment within the first `words` of a sorted stack.
HWY_INLINE Layer farthest_layer(const LayerStack& stack, std::size_t words) {
  Layer found{floats(kNoDepth), ints(kNoRecord)};
  for (std::size_t at = 0; at < std::min(words, stack.size()); at += LayerTarget::kLayerWords) {
    const Ints records = load(&stack[at + kLanes]);
    const Mask is_there = records > ints(kNoRecord);
    found = {select(is_there, bits_as_floats(load(&stack[at])), found.depth),
             select(is_there, records, found.records)};
  }
  return found;
}

/// For a vector of samples where nothing shows through the first `words` of the stack. The last of
/// those becomes the opaque sample too, so that the depth test turns away all that lies behind it.
HWY_NOINLINE inline void close_samples(Tile& tile, int offset, std::size_t words) {
  LayerStack& stack = tile.layers[offset / kLanes];
  const Layer last = farthest_layer(stack, words);
  store(last.depth, &tile.opaque.depth[offset]);
  store(last.records, &tile.opaque.record[offset]);
  shorten(tile, stack, words);
}

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
