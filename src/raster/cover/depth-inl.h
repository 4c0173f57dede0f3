// The depth test. A target takes a vector of samples through `put`, and says which of them passed.

#if defined(PINHOLE_RASTER_COVER_DEPTH_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_RASTER_COVER_DEPTH_INL_H
#undef PINHOLE_RASTER_COVER_DEPTH_INL_H
#else
#define PINHOLE_RASTER_COVER_DEPTH_INL_H
#endif

#include <bit>

#include "raster/frame.hpp"
#include "raster/tile.hpp"
#include "simd/vec4-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

HWY_INLINE Order order_of(const float* records, RecordId record) {
  return std::bit_cast<Order>(records[record]);
}

/// Samples of one primitive or of one stroke. `record` is any one of `records`: ties in depth are
/// broken by its order in the scene.
struct Samples {
  Mask covered;
  Floats depth;
  Ints records;
  RecordId record;

  /// NaN elsewhere, which loses every comparison.
  HWY_INLINE Floats covered_depth() const {
    return select(covered, depth, bits_as_floats(ints(-1)));
  }
};

HWY_NOINLINE inline Mask later_than(const float* records, RecordId record, const RecordId* others) {
  const Ints orders = all_equal(load(others)) ? ints(order_of(records, *others))
                                              : bits_of(gather_vec4s(records, others).x);
  return ints(order_of(records, record)) > orders;
}

/// The nearer wins; at equal depth, the later in the scene, whichever was drawn first.
HWY_INLINE Mask in_front(const float* records, const Samples& samples, Floats other_depth,
                         const RecordId* others) {
  const Mask nearer = where(samples.covered_depth() > other_depth);
  const Mask tied = where(samples.covered_depth() == other_depth);
  if (HWY_LIKELY(!any(tied))) return nearer;
  return hn::Or(nearer, hn::And(tied, later_than(records, samples.record, others)));
}

/// Keeps the front primitive at each sample.
struct OpaqueTarget {
  static constexpr bool kHides = true;

  Tile& tile;
  Visibility& visibility;
  const float* records;

  HWY_INLINE Mask put(std::size_t offset, const Samples& samples) const {
    return keep(
        offset, samples,
        in_front(records, samples, load(&visibility.depth[offset]), &visibility.record[offset]));
  }

  /// Leaves samples of equal depth as they are, and adds them to `tied`. A later `put` of the same
  /// samples settles those, and changes nothing else.
  HWY_INLINE Mask put_nearer(std::size_t offset, const Samples& samples, Mask& tied) const {
    const Floats old_depth = load(&visibility.depth[offset]);
    tied = hn::Or(tied, where(samples.covered_depth() == old_depth));
    return keep(offset, samples, where(samples.covered_depth() > old_depth));
  }

  HWY_INLINE Mask keep(std::size_t offset, const Samples& samples, Mask wins) const {
    float* depth = &visibility.depth[offset];
    RecordId* record = &visibility.record[offset];
    // Max is ready sooner than a select by `wins`, and the next primitive often reads this cell.
    store(hn::Max(samples.covered_depth(), load(depth)), depth);
    store(select(wins, samples.records, load(record)), record);
    return wins;
  }
};

/// Runs `draw(put)`, which calls `put(offset, samples)` and returns the lanes that ever passed.
/// Ties in opaque depth are rare, so they get a second round and the first has no branch for them.
template <class Target, class Draw>
HWY_INLINE Mask put_samples(const Target target, const Draw& draw) {
  Mask passed = no_lanes();
  if constexpr (Target::kHides) {
    Mask tied = no_lanes();
    passed = draw([&](std::size_t offset, const Samples& samples)
                      HWY_ATTR { return target.put_nearer(offset, samples, tied); });
    if (HWY_LIKELY(!any(tied))) return passed;
  }
  return hn::Or(passed, draw([&](std::size_t offset, const Samples& samples)
                                 HWY_ATTR { return target.put(offset, samples); }));
}

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
