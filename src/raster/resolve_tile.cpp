#include "raster/resolve_tile.hpp"

#include <algorithm>
#include <cstring>

#include "core/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "raster/resolve_tile.cpp"
#include <hwy/foreach_target.h>

#include "raster/blend-inl.h"
#include "raster/depth-inl.h"
#include "raster/shade-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {
namespace {

/// Works on spans: the kLanes pixels whose samples are `Samples` consecutive vectors of the tile.
template <int Samples>
class TileResolver {
 public:
  HWY_INLINE TileResolver(const Frame& frame, const Tile& tile, Image& image)
      : tile_(tile),
        has_alpha_(image.channels() == Channels::rgba),
        stride_(image.width()),
        pixels_(&image.at(tile.rect.left, tile.rect.top)),
        shader_(frame, tile, to_floats(hn::Iota(kInts, 0) & ints(kSpanWidth - 1)) + floats(0.5F),
                to_floats(hn::ShiftRight<kSpanWidthBits>(hn::Iota(kInts, 0))) + floats(0.5F)) {}

  HWY_NOINLINE void resolve() {
    constexpr int kCellHeight = Samples == 1 ? 4 : 1;
    for (int top = 0; top < tile_.rect.height(); top += kCellHeight) {
      int offset = cell_offset(0, top / kCellHeight);
      for (int x = 0; x < tile_.rect.width(); x += kSpanWidth) {
        for (int y = top; y < top + kCellHeight; y += kSpanHeight, offset += kLanes * Samples) {
          queue_span(offset, x, y);
        }
      }
    }
    flush();
  }

 private:
  static constexpr int kSpanWidth = Samples == 1 ? 4 : kLanes;
  static constexpr int kSpanWidthBits = std::countr_zero(static_cast<unsigned>(kSpanWidth));
  static constexpr int kSpanHeight = kLanes / kSpanWidth;
  static constexpr int kAllSamples = (1 << Samples) - 1;

  /// The records of a span's samples, in the tile's order or one vector a sample.
  using SpanRecords = std::array<Ints, Samples>;

  /// What becomes of a vector of fragments once it is shaded.
  enum class Role : std::uint8_t { alone, part, last_part };

  HWY_INLINE void queue_span(int offset, int x, int y) {
    x_ = static_cast<float>(x);
    y_ = static_cast<float>(y);
    const bool layered = tile_.layer_bytes != 0 && queue_layers(offset);
    SpanRecords records;
    for (int part = 0; part < Samples; ++part) {
      records[part] = load(&tile_.opaque.record[offset + part * kLanes]);
    }
    const bool whole = queue_records<false>(records);
    roles_[queued_ - 1] = whole && !layered ? Role::alone : Role::last_part;
  }

  /// Returns whether the span has any.
  HWY_INLINE bool queue_layers(int offset) {
    const LayerStack* stacks = &tile_.layers[offset / kLanes];
    std::size_t words = 0;
    for (int part = 0; part < Samples; ++part) words = std::max(words, stacks[part].size());
    for (std::size_t layer = 0; layer < words; layer += LayerTarget::kLayerWords) {
      SpanRecords records;
      for (int part = 0; part < Samples; ++part) {
        records[part] =
            layer < stacks[part].size() ? load(&stacks[part][layer + kLanes]) : ints(kNoRecord);
      }
      queue_records<true>(records);
    }
    return words != 0;
  }

  /// Queues each pixel's distinct records with the samples that they cover. Returns whether one
  /// vector of fragments did for all.
  template <bool IsLayer>
  HWY_INLINE bool queue_records(const SpanRecords& in_tile_order) {
    const Ints first = Samples == 1 ? in_tile_order[0] : ints(hn::GetLane(in_tile_order[0]));
    Ints differs = ints(0);
    for (const Ints records : in_tile_order) differs = differs | (records ^ first);
    if (all(differs == ints(0))) {
      queue(first, IsLayer ? hn::IfThenElseZero(first > ints(kNoRecord), ints(kAllSamples))
                           : ints(kAllSamples));
      return true;
    }

    constexpr RecordId kDone = -1;
    SpanRecords waiting = by_sample(in_tile_order);
    for (int rounds = 0;; ++rounds) {
      Ints next = waiting[0];
      for (const Ints records : waiting) next = hn::Max(next, records);
      if (!any(next > ints(IsLayer ? kNoRecord : kDone))) return rounds == 1;
      const Mask has_next = next > ints(IsLayer ? kNoRecord : kDone);
      Ints samples = ints(0);
      for (int sample = 0; sample < Samples; ++sample) {
        const Mask matches = waiting[sample] == next;
        samples = select(matches, samples | ints(1 << sample), samples);
        waiting[sample] = select(matches, ints(kDone), waiting[sample]);
      }
      queue(hn::IfThenElseZero(has_next, next), hn::IfThenElseZero(has_next, samples));
    }
  }

  /// Takes every fourth word of `Count` vectors, for each of the four in turn.
  template <int Count>
  static HWY_INLINE void deal(const Ints* from, Ints* to) {
    std::array<std::int32_t, Count * kLanes> words;
    for (int part = 0; part < Count; ++part) store(from[part], &words[part * kLanes]);
    constexpr int kEach = Count / 4;
    for (int part = 0; part < kEach; ++part) {
      hn::LoadInterleaved4(kInts, &words[4 * part * kLanes], to[part], to[kEach + part],
                           to[2 * kEach + part], to[3 * kEach + part]);
    }
  }

  /// The samples come out in a fixed order, which need not be their own.
  static HWY_INLINE SpanRecords by_sample(const SpanRecords& in_tile_order) {
    SpanRecords dealt = in_tile_order;
    if constexpr (Samples > 1) deal<Samples>(dealt.data(), dealt.data());
    if constexpr (Samples == 16) {
      for (int first = 0; first < Samples; first += 4) deal<4>(&dealt[first], &dealt[first]);
    }
    return dealt;
  }

  HWY_INLINE void queue(Ints records, Ints samples) {
    if (queued_ == kBatchSize) flush();
    Fragments& added = batch_[queued_];
    added.records.set(records);
    added.x = x_;
    added.y = y_;
    samples_[queued_] = samples;
    roles_[queued_++] = Role::part;
  }

  HWY_NOINLINE void flush() {
    shader_.shade({batch_.data(), static_cast<std::size_t>(queued_)});
    PixelBlender<Samples> blender = blender_;
    for (int i = 0; i < queued_; ++i) {
      if (roles_[i] == Role::alone) {
        write(batch_[i], batch_[i].colors);
        continue;
      }
      blender.add(batch_[i].colors, samples_[i]);
      if (roles_[i] == Role::last_part) {
        write(batch_[i], has_alpha_ ? blender.straight_colors() : blender.opaque_colors());
        blender.reset();
      }
    }
    blender_ = blender;
    queued_ = 0;
  }

  HWY_INLINE void write(const Fragments& at, Ints colors) {
    const int x = static_cast<int>(at.x);
    const int y = static_cast<int>(at.y);
    Lanes<std::int32_t> span;
    span.set(colors);
    const int width = tile_.rect.width() - x;
    const int height = tile_.rect.height() - y;
    Rgba8* to = pixels_ + y * stride_ + x;
    if (HWY_LIKELY(width >= kSpanWidth && height >= kSpanHeight)) {
      for (int row = 0; row < kSpanHeight; ++row) {
        std::memcpy(to + row * stride_, &span.values[row * kSpanWidth], kSpanWidth * sizeof(Rgba8));
      }
    } else {
      for (int row = 0; row < std::min(height, kSpanHeight); ++row) {
        std::memcpy(to + row * stride_, &span.values[row * kSpanWidth],
                    std::min(width, kSpanWidth) * sizeof(Rgba8));
      }
    }
  }

  const Tile& tile_;
  bool has_alpha_;
  std::ptrdiff_t stride_;
  Rgba8* pixels_;
  float x_ = 0;
  float y_ = 0;
  int queued_ = 0;
  std::array<Role, kBatchSize> roles_;
  std::array<Ints, kBatchSize> samples_;
  std::array<Fragments, kBatchSize> batch_;
  PixelBlender<Samples> blender_;
  BatchShader shader_;
};

void resolve_tile(const Frame& frame, const Tile& tile, Image& image) {
  if (frame.grid.samples == 1) TileResolver<1>(frame, tile, image).resolve();
  if (frame.grid.samples == 4) TileResolver<4>(frame, tile, image).resolve();
  if (frame.grid.samples == 16) TileResolver<16>(frame, tile, image).resolve();
}

}  // namespace
}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pinhole {

void resolve_tile(Simd simd, const Frame& frame, const Tile& tile, Image& image) {
  PINHOLE_KERNEL(simd, resolve_tile)(frame, tile, image);
}

}  // namespace pinhole
#endif
