#include "raster/resolve/resolve_tile.hpp"

#include <algorithm>

#include "simd/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "raster/resolve/resolve_tile.cpp"
#include <hwy/foreach_target.h>

#include "raster/resolve/blend-inl.h"
#include "raster/resolve/fragment_queue-inl.h"
#include "raster/resolve/opaque_blocks-inl.h"
#include "raster/shade/shade-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {
namespace {

/// Resolves open blocks: shades each fragment once, and blends them by their samples.
template <int Samples>
class SampleResolver : public FragmentQueue<Samples, SampleResolver<Samples>> {
 public:
  HWY_INLINE SampleResolver(Tile& tile, BatchShader& shader, const SpanWriter& writer,
                            Rgba8 background)
      : Queue(tile), shader_(shader), writer_(writer), background_(background) {
    blender_.reset();
  }

  static constexpr bool kShadesAtCentres = true;

  HWY_INLINE bool is_dark() const { return blender_.is_dark(); }

  HWY_INLINE bool fill_empty(int x, int y) const {
    writer_.write<Queue::kSpanWidth>(x, y, ints(std::bit_cast<std::int32_t>(background_)));
    return true;
  }

  HWY_NOINLINE void flush() {
    Pixels& pixels = this->pixels_;
    shader_.shade(pixels, this->records_, colors_);
    const SpanWriter writer = writer_;
    PixelBlender<Samples> blender = blender_;
    for (int i = 0, count = pixels.count; i < count; ++i) {
      if (this->roles_[i] == Role::alone) {
        writer.write<Queue::kSpanWidth>(pixels.places[i], colors_[i]);
        continue;
      }
      blender.add(colors_[i], this->samples_[i]);
      if (this->roles_[i] == Role::last_part) {
        writer.write<Queue::kSpanWidth>(pixels.places[i], blender.colors(background_));
        blender.reset();
      }
    }
    blender_ = blender;
    pixels.count = 0;
  }

 private:
  using Queue = FragmentQueue<Samples, SampleResolver>;

  BatchShader& shader_;
  SpanWriter writer_;
  Rgba8 background_;
  PixelBatch<Ints> colors_;
  PixelBlender<Samples> blender_;
};

/// Resolves blocks that are not open. All samples of their pixels are alike, so one stands for all.
template <int BlockWidth, int BlockHeight>
class WholeBlockResolver {
 public:
  HWY_INLINE WholeBlockResolver(const Tile& tile, BatchShader& shader, const SpanWriter& writer,
                                Rgba8 background)
      : tile_(tile), shader_(shader), writer_(writer), background_(background) {
    place_spans<kSpanWidth, BlockWidth, BlockHeight>(pixels_);
  }

  /// Resolves `block` and some of the `most` from it on that look alike. Returns how many.
  HWY_NOINLINE int resolve(int block, int most, int left, int top) {
    const bool plain = is_plain(block);
    if (!plain) most = std::min(most, kBlocksInBatch);
    int blocks = 1;
    while (blocks < most && look_alike(block, block + blocks)) ++blocks;
    constexpr int kSpans = BlockWidth * BlockHeight / kLanes;
    move_spans<kSpanWidth>(pixels_, left, top);
    shade(block, plain ? 1 : blocks * kSpans);
    const SpanWriter writer = writer_;
    if (plain) {
      writer.fill(left, top, blocks * BlockWidth, BlockHeight, colors_[0]);
      return blocks;
    }
    for (int k = 0; k < blocks; ++k) {
      writer.write_rect<kSpanWidth, BlockWidth, BlockHeight>(left + k * BlockWidth, top,
                                                             &colors_[k * kSpans]);
    }
    return blocks;
  }

 private:
  static constexpr int kBlocksInBatch = kBlockSamples / (BlockWidth * BlockHeight);
  static constexpr int kSpanWidth = std::min(BlockWidth, kLanes);

  HWY_INLINE bool look_alike(int block, int other) const {
    return tile_.opaque.cover[block] == tile_.opaque.cover[other] &&
           std::ranges::equal(tile_.translucent_covers[block], tile_.translucent_covers[other], {},
                              &TranslucentCover::cover, &TranslucentCover::cover);
  }

  /// Whether nothing is interpolated, so that all pixels get one colour.
  HWY_INLINE bool is_plain(int block) const {
    const auto is_flat = [&](CoverIndex cover) {
      return shader_of(tile_.records.data(), tile_.covers[cover].record) == kFlatShader;
    };
    return is_flat(tile_.opaque.cover[block]) &&
           std::ranges::all_of(tile_.translucent_covers[block], is_flat, &TranslucentCover::cover);
  }

  /// The first `count` spans, into `colors_`.
  HWY_INLINE void shade(int block, int count) {
    pixels_.count = count;
    const RecordId opaque = tile_.covers[tile_.opaque.cover[block]].record;
    if (tile_.translucent_covers[block].empty()) return shader_.shade(pixels_, opaque, colors_);
    for (int i = 0; i < count; ++i) blenders_[i].reset();
    for (const TranslucentCover& added : tile_.translucent_covers[block]) {
      blend(tile_.covers[added.cover].record);
    }
    blend(opaque);
    for (int i = 0; i < count; ++i) colors_[i] = blenders_[i].colors(background_);
  }

  HWY_INLINE void blend(RecordId record) {
    shader_.shade(pixels_, record, colors_);
    for (int i = 0, count = pixels_.count; i < count; ++i) blenders_[i].add(colors_[i], ints(1));
  }

  const Tile& tile_;
  BatchShader& shader_;
  SpanWriter writer_;
  Rgba8 background_;
  Pixels pixels_;
  PixelBatch<Ints> colors_;
  PixelBatch<PixelBlender<1>> blenders_;
};

template <int Samples, int BlockWidth, int BlockHeight>
HWY_NOINLINE void resolve_blocks(const Frame& frame, Tile& tile, Image& image) {
  const SpanWriter writer(image.pixels().data(), image.width(), tile.rect);
  BatchShader shader(frame, tile);
  SampleResolver<Samples> by_sample(tile, shader, writer, frame.background);
  WholeBlockResolver<BlockWidth, BlockHeight> by_block(tile, shader, writer, frame.background);

  // Without layers or a background that shows through, a pixel is just the mean of its samples.
  std::conditional_t<Samples == 1, OneSampleResolver, FourSampleResolver> opaque(tile, shader,
                                                                                 writer);
  const bool is_opaque =
      tile.translucent_bytes == 0 && (Samples == 1 || (Samples == 4 && frame.background.a == 255));

  const int columns = (tile.rect.width() - 1) / BlockWidth + 1;
  for (int row = 0; row * BlockHeight < tile.rect.height(); ++row) {
    const int top = row * BlockHeight;
    for (int column = 0; column < columns;) {
      const int block = row * kBlockColumns + column;
      const int left = column * BlockWidth;
      int blocks = 1;
      if (tile.opaque.cover[block] != kOpenBlock) {
        blocks = by_block.resolve(block, columns - column, left, top);
      } else if (is_opaque) {
        opaque.add_block(block, left, top);
      } else {
        by_sample.add_block(block, left, top);
      }
      for (const int end = column + blocks; column < end; ++column) {
        writer.prefetch(column * BlockWidth, top + BlockHeight, BlockHeight);
      }
    }
  }
  opaque.flush();
  by_sample.flush();
}

void clear_rect(const PixelRect& rect, Rgba8 color, Image& image) {
  SpanWriter(image.pixels().data(), image.width(), rect)
      .fill(0, 0, rect.width(), rect.height(), ints(std::bit_cast<std::int32_t>(color)));
}

void resolve_tile(const Frame& frame, Tile& tile, Image& image) {
  if (frame.grid.samples == 1) resolve_blocks<1, 16, 16>(frame, tile, image);
  if (frame.grid.samples == 4) resolve_blocks<4, 16, 4>(frame, tile, image);
  if (frame.grid.samples == 16) resolve_blocks<16, 4, 4>(frame, tile, image);
}

}  // namespace

void shade_plain(const Frame& frame, const Tile& tile, const Pixels& pixels,
                 const PixelBatch<Lanes<RecordId>>& records, PixelBatch<Ints>& colors,
                 PixelBatch<Ints>& shaders) {
  BatchShader shader(frame, tile);
  shader.shade(pixels, records, colors);
  std::copy_n(shader.shaders().begin(), pixels.count, shaders.begin());
}

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pinhole {

void resolve_tile(Simd simd, const Frame& frame, Tile& tile, Image& image) {
  PINHOLE_KERNEL(simd, resolve_tile)(frame, tile, image);
}

void clear_rect(Simd simd, const PixelRect& rect, Rgba8 color, Image& image) {
  PINHOLE_KERNEL(simd, clear_rect)(rect, color, image);
}

}  // namespace pinhole
#endif
