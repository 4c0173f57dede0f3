// Finds the fragments of open blocks: the distinct primitives among each pixel's samples and
// layers, front to back, each with the samples that it covers.

#if defined(PINHOLE_RASTER_RESOLVE_FRAGMENT_QUEUE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_RASTER_RESOLVE_FRAGMENT_QUEUE_INL_H
#undef PINHOLE_RASTER_RESOLVE_FRAGMENT_QUEUE_INL_H
#else
#define PINHOLE_RASTER_RESOLVE_FRAGMENT_QUEUE_INL_H
#endif

#include "raster/cover/depth-inl.h"
#include "raster/cover/layers-inl.h"
#include "raster/resolve/spans-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

/// What becomes of a vector of fragments once it is shaded: it is all of its pixels, or a part.
enum class Role : std::uint8_t { alone, part, last_part };

/// `Resolver` derives from this. Its `flush` takes the queued fragments, and its `fill_empty` may
/// deal with a span that shows only the background, and says whether it has. After a flush, its
/// `is_dark` says that nothing behind the span's fragments so far can change a pixel. Under
/// `kShadesAtCentres`, a fragment's colour does not depend on which samples it covers.
template <int Samples, class Resolver>
class FragmentQueue {
 public:
  HWY_INLINE explicit FragmentQueue(Tile& tile) : tile_(tile) {
    set_span_shape<kSpanWidth>(pixels_);
  }

  /// Pixels are written as batches fill up, and at the latest by `flush`.
  HWY_NOINLINE void add_block(int block, int left, int top) {
    const int first_offset = offset_in_block(block, 0);
    for (int pixel = 0; pixel < kBlockSamples / Samples; pixel += kLanes) {
      // Spans are cut from squares of 4×4 pixels, which fewer edges cross than would rows.
      const int x = pixel / 16 % 4 * 4;
      const int y = pixel / 64 * 4 + pixel / 4 % 4;
      std::array<int, Samples> offsets;
      for (int part = 0; part < Samples; ++part) {
        offsets[part] = first_offset + offset_from(x, y, part * kLanes);
      }
      add_span(offsets, left + x, top + y);
    }
  }

 protected:
  static constexpr int kSpanWidth = 4;

  Tile& tile_;
  Pixels pixels_;
  PixelBatch<Lanes<RecordId>> records_;
  /// Bit k is sample k of 4, or sample k / 4 + k % 4 · 4 of 16.
  PixelBatch<Ints> samples_;
  PixelBatch<Role> roles_;

 private:
  /// The records of a span's samples, in the tile's order or one vector a sample.
  using SpanRecords = std::array<Ints, Samples>;

  /// The opaque depth of a span whose pixels are written for good.
  static constexpr float kFinished = -kNoDepth;

  HWY_INLINE Resolver& resolver() { return static_cast<Resolver&>(*this); }

  /// Where the n-th sample lies of the span at a block's pixel (x, y), counting row by row.
  static constexpr int offset_from(int x, int y, int sample) {
    const int row = y + sample / (kSpanWidth * Samples);
    const int in_row = sample % (kSpanWidth * Samples);
    if (Samples == 1) return cell_offset(x / 4, row / 4) + row % 4 * 4 + in_row;
    return cell_offset(x / 4, row) + in_row;
  }

  HWY_INLINE void add_span(const std::array<int, Samples>& offsets, int x, int y) {
    const SpanOrigin place{static_cast<float>(x), static_cast<float>(y)};
    const std::size_t words = tile_.translucent_bytes != 0 ? deepest_stack(offsets) : 0;
    const bool layered = words != 0;
    if (layered && !queue_layers(offsets, words, place)) return;
    SpanRecords records;
    Ints any_bits = ints(0);
    for (int part = 0; part < Samples; ++part) {
      records[part] = load(&tile_.opaque.record[offsets[part]]);
      any_bits = any_bits | records[part];
    }
    if (!layered && all(any_bits == ints(kNoRecord)) && resolver().fill_empty(x, y)) return;
    const bool whole = queue_records<false>(records, place);
    roles_[pixels_.count - 1] = whole && !layered ? Role::alone : Role::last_part;
  }

  HWY_INLINE std::size_t deepest_stack(const std::array<int, Samples>& offsets) const {
    std::size_t words = 0;
    for (const int offset : offsets) words = std::max(words, tile_.layers[offset / kLanes].size());
    return words;
  }

  /// Returns whether the opaque samples still have to follow. Otherwise the span is dealt with.
  HWY_NOINLINE bool queue_layers(const std::array<int, Samples>& offsets, std::size_t words,
                                 SpanOrigin place) {
    if (tile_.opaque.depth[offsets[0]] == kFinished) return false;
    // Asking `is_dark` costs a flush, so it is done every few layers, and only if many remain.
    constexpr std::size_t kFewLayers = 4 * LayerTarget::kLayerWords;
    const bool is_early = tile_.undrawn_depth.has_value();
    for (std::size_t done = 0; done < words;) {
      std::size_t end = done + kFewLayers * (1 + done / (8 * kFewLayers));
      if (end + (is_early ? 0 : kFewLayers) > words) end = words;
      for (; done < end; done += LayerTarget::kLayerWords) {
        SpanRecords records;
        for (int part = 0; part < Samples; ++part) {
          const LayerStack& stack = tile_.layers[offsets[part] / kLanes];
          records[part] = done < stack.size() ? load(&stack[done + kLanes]) : ints(kNoRecord);
        }
        queue_records<true>(records, place);
      }
      if (done == words && !is_early) break;
      resolver().flush();
      if (!resolver().is_dark()) continue;
      queue(ints(kNoRecord), ints(0), place);
      roles_[pixels_.count - 1] = Role::last_part;
      if (is_early) close_span(offsets, done, *tile_.undrawn_depth);
      return false;
    }
    return true;
  }

  /// Hides all that lies behind the first `words` of a dark span. If more can still come in front,
  /// that is safe only under `kShadesAtCentres`: otherwise it could change these fragments'
  /// colours.
  HWY_INLINE void close_span(const std::array<int, Samples>& offsets, std::size_t words,
                             float undrawn_depth) {
    bool is_final = true;
    for (const int offset : offsets) {
      const Floats farthest = farthest_layer(tile_.layers[offset / kLanes], words).depth;
      is_final = is_final && all(where(farthest > floats(undrawn_depth)));
    }
    if (!is_final && !Resolver::kShadesAtCentres) return;
    for (const int offset : offsets) {
      close_samples(tile_, offset, words);
      if (is_final) store(floats(kFinished), &tile_.opaque.depth[offset]);
    }
  }

  /// Queues each pixel's distinct records with the samples that they cover. Returns whether one
  /// vector of fragments did for all.
  template <bool IsLayer>
  HWY_INLINE bool queue_records(const SpanRecords& in_tile_order, SpanOrigin place) {
    constexpr RecordId kDone = -1;
    const Ints nothing = ints(IsLayer ? kNoRecord : kDone);
    SpanRecords waiting = by_sample(in_tile_order);
    Ints next = first_above(nothing, waiting);
    for (bool is_first = true;; is_first = false) {
      Ints samples = ints(0);
      for (int sample = 0; sample < Samples; ++sample) {
        const Mask matches = waiting[sample] == next;
        samples = select(matches, samples | ints(1 << sample), samples);
        waiting[sample] = select(matches, ints(kDone), waiting[sample]);
      }
      queue(hn::Max(next, ints(kNoRecord)), hn::IfThenElseZero(next > nothing, samples), place);
      next = first_above(nothing, waiting);
      if (Samples == 1 || !any(next > nothing)) return is_first;
    }
  }

  /// Takes records in the order of their samples. Floats are summed in that order, so it must not
  /// follow the records' numbers, which vary with the machine.
  static HWY_INLINE Ints first_above(Ints nothing, const SpanRecords& records) {
    Ints first = records[Samples - 1];
    for (int sample = Samples - 2; sample >= 0; --sample) {
      first = select(records[sample] > nothing, records[sample], first);
    }
    return first;
  }

  /// Takes every fourth word of `Count` vectors, for each of the four in turn.
  template <int Count>
  static HWY_INLINE void deal(Ints* vectors) {
    std::array<std::int32_t, Count * kLanes> words;
    for (int part = 0; part < Count; ++part) store(vectors[part], &words[part * kLanes]);
    constexpr int kEach = Count / 4;
    for (int part = 0; part < kEach; ++part) {
      hn::LoadInterleaved4(kInts, &words[4 * part * kLanes], vectors[part], vectors[kEach + part],
                           vectors[2 * kEach + part], vectors[3 * kEach + part]);
    }
  }

  /// The samples come out in a fixed order, which need not be their own.
  static HWY_INLINE SpanRecords by_sample(const SpanRecords& in_tile_order) {
    SpanRecords dealt = in_tile_order;
    if constexpr (Samples > 1) deal<Samples>(dealt.data());
    if constexpr (Samples == 16) {
      for (int first = 0; first < Samples; first += 4) deal<4>(&dealt[first]);
    }
    return dealt;
  }

  HWY_INLINE void queue(Ints records, Ints samples, SpanOrigin place) {
    if (HWY_UNLIKELY(pixels_.count == kBatchSize)) resolver().flush();
    const int i = pixels_.count++;
    pixels_.places[i] = place;
    records_[i].set(records);
    samples_[i] = samples;
    roles_[i] = Role::part;
  }
};

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
