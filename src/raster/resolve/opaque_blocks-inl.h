// Resolves open blocks in which nothing is translucent. A pixel is then the mean of its samples.

#if defined(PINHOLE_RASTER_RESOLVE_OPAQUE_BLOCKS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_RASTER_RESOLVE_OPAQUE_BLOCKS_INL_H
#undef PINHOLE_RASTER_RESOLVE_OPAQUE_BLOCKS_INL_H
#else
#define PINHOLE_RASTER_RESOLVE_OPAQUE_BLOCKS_INL_H
#endif

#include "raster/resolve/spans-inl.h"
#include "raster/shade/shade-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

/// The samples are the fragments, and a block of them is a batch.
class OneSampleResolver {
 public:
  HWY_INLINE OneSampleResolver(const Tile& tile, BatchShader& shader, const SpanWriter& writer)
      : tile_(tile), shader_(shader), writer_(writer) {
    place_spans<kCellSide, kSide, kSide>(pixels_);
    pixels_.count = kBatchSize;
  }

  HWY_NOINLINE void add_block(int block, int left, int top) {
    const RecordId* const first = &tile_.opaque.record[offset_in_block(block, 0)];
    int i = 0;
    for (int y = 0; y < kSide; y += kLanes / kCellSide) {
      for (int x = 0; x < kSide; x += kCellSide, ++i) {
        const int offset = cell_offset(x / kCellSide, y / kCellSide) + y % kCellSide * kCellSide;
        records_[i].set(load(first + offset));
      }
    }
    move_spans<kCellSide>(pixels_, left, top);
    shader_.shade(pixels_, records_, colors_);
    SpanWriter(writer_).write_rect<kCellSide, kSide, kSide>(left, top, colors_.data());
  }
  HWY_INLINE void flush() {}

 private:
  static constexpr int kCellSide = 4;
  static constexpr int kSide = kCellSide * kBlockSide;

  const Tile& tile_;
  BatchShader& shader_;
  SpanWriter writer_;
  Pixels pixels_;
  PixelBatch<Lanes<RecordId>> records_;
  PixelBatch<Ints> colors_;
};

/// A sample starts a fragment if no earlier one of its pixel has the same record. The fragments are
/// packed end to end, so that no lane is shaded in vain, and their colours are dealt out again.
class FourSampleResolver {
 public:
  HWY_INLINE FourSampleResolver(const Tile& tile, BatchShader& shader, const SpanWriter& writer)
      : tile_(tile), shader_(shader), writer_(writer) {}

  /// Pixels are written as batches fill up, and at the latest by `flush`.
  HWY_NOINLINE void add_block(int block, int left, int top) {
    const RecordId* const first = &tile_.opaque.record[offset_in_block(block, 0)];
    for (int y = 0; y < kBlockSide; ++y) {
      for (int x = 0; x < kBlockSide * kCellSamples / kSamples; x += kLanes) {
        if (fragments_ > (kBatchSize - kSamples) * kLanes) flush();
        add_span(first + cell_offset(0, y) + x * kSamples, left + x, top + y);
      }
    }
  }

  HWY_NOINLINE void flush() {
    pixels_.count = (fragments_ + kLanes - 1) / kLanes;
    if (const int rest = fragments_ % kLanes; rest != 0) {
      Lanes<RecordId>& last = records_[pixels_.count - 1];
      last.set(select(lanes_between(0, rest), last.get(), ints(last[0])));
    }
    shader_.shade(pixels_, records_, colors_);
    const SpanWriter writer = writer_;
    const auto* colors = reinterpret_cast<const std::int32_t*>(colors_.data());
    for (const Span& span : std::span(spans_).first(span_count_)) {
      const Ints mean = span.is_split ? mean_of(span, colors) : load(colors);
      colors += span.fragments;
      writer.write<kLanes>(span.x, span.y, permute(mean, lanes_of_pixels()));
    }
    fragments_ = span_count_ = 0;
  }

 private:
  static constexpr int kSamples = 4;

  /// A vector of pixels in a row.
  struct Span {
    /// For each sample, how many the fragment that it starts covers; otherwise 0.
    std::array<Ints, kSamples> shares;
    int x, y, fragments;
    bool is_split;  ///< Whether any pixel has more than one fragment. If not, there are no shares.
  };

  // Transposing four vectors of samples leaves the pixels in another order than the row's.
  static HWY_INLINE Ints pixels_of_lanes() {
    const Ints lane = hn::Iota(kInts, 0);
    return (lane & ints(3)) * ints(kLanes / 4) + hn::ShiftRight<2>(lane);
  }
  static HWY_INLINE Ints lanes_of_pixels() {
    const Ints pixel = hn::Iota(kInts, 0);
    return hn::ShiftLeft<2>(pixel & ints(kLanes / 4 - 1)) +
           hn::ShiftRight<std::countr_zero(unsigned{kLanes / 4})>(pixel);
  }

  HWY_INLINE void add_span(const RecordId* samples, int x, int y) {
    const auto part = [&](int k) HWY_ATTR { return bits_as_floats(load(samples + k * kLanes)); };
    const Vec4s dealt = transpose({part(0), part(1), part(2), part(3)});
    const std::array records{bits_of(dealt.x), bits_of(dealt.y), bits_of(dealt.z),
                             bits_of(dealt.w)};
    const Ints places = ints(y << 16 | x) + pixels_of_lanes();
    RecordId* const queued_records = reinterpret_cast<RecordId*>(records_.data()) + fragments_;
    auto* const queued_places = reinterpret_cast<std::int32_t*>(pixels_.places.data()) + fragments_;
    store(records[0], queued_records);
    store(places, queued_places);

    Span& span = spans_[span_count_++];
    int count = kLanes;
    const bool is_split = !all(((records[0] ^ records[1]) | (records[0] ^ records[2]) |
                                (records[0] ^ records[3])) == ints(0));
    if (is_split) {
      std::array<Mask, kSamples> starts{all_lanes(), all_lanes(), all_lanes(), all_lanes()};
      HWY_UNROLL(4)
      for (int sample = 0; sample < kSamples; ++sample) {
        Ints share = ints(1);
        HWY_UNROLL(4)
        for (int later = sample + 1; later < kSamples; ++later) {
          const Mask same = records[sample] == records[later];
          share = share - hn::VecFromMask(kInts, same);
          starts[later] = hn::AndNot(same, starts[later]);
        }
        span.shares[sample] = hn::IfThenElseZero(starts[sample], share);
        if (sample == 0) continue;
        store(compress(records[sample], starts[sample]), queued_records + count);
        store(compress(places, starts[sample]), queued_places + count);
        count += count_lanes(starts[sample]);
      }
    }
    span.x = x;
    span.y = y;
    span.fragments = count;
    span.is_split = is_split;
    fragments_ += count;
  }

  /// Two channels at a time, in the halves of a lane.
  static HWY_INLINE Ints mean_of(const Span& span, const std::int32_t* colors) {
    const Ints every_other = ints(0x00FF00FF);
    Ints red_blue = ints(0x00020002);
    Ints green = ints(0x200);
    for (int sample = 0; sample < kSamples; ++sample) {
      const Ints share = span.shares[sample];
      const Mask starts = share > ints(0);
      const Ints color = sample == 0 ? load(colors) : expand(load(colors), starts);
      colors += sample == 0 ? kLanes : count_lanes(starts);
      red_blue = red_blue + (color & every_other) * share;
      green = green + (color & ints(0xFF00)) * share;
    }
    return (hn::ShiftRight<2>(red_blue) & every_other) | (hn::ShiftRight<2>(green) & ints(0xFF00)) |
           ints(~0xFFFFFF);
  }

  const Tile& tile_;
  BatchShader& shader_;
  SpanWriter writer_;
  int fragments_ = 0;
  int span_count_ = 0;
  PixelBatch<Span> spans_;
  ScatteredPixels pixels_;
  PixelBatch<Lanes<RecordId>> records_;
  PixelBatch<Ints> colors_;
};

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
