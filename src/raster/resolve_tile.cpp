#include "raster/resolve_tile.hpp"

#include <algorithm>
#include <utility>

#include "core/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "raster/resolve_tile.cpp"
#include <hwy/foreach_target.h>

#include "raster/resolve_samples-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {
namespace {

/// Resolves blocks that are not open. All samples of their pixels are alike, so one stands for all.
template <int BlockWidth, int BlockHeight>
class SheetResolver {
 public:
  /// How many blocks side by side make one batch.
  static constexpr int kMostBlocks = kBlockSamples / (BlockWidth * BlockHeight);

  HWY_INLINE SheetResolver(const Tile& tile, BatchShader& shader, const SpanWriter& writer,
                           Rgba8 background)
      : tile_(tile), shader_(shader), writer_(writer), background_(background) {
    set_span_shape<kSpanWidth>(pixels_);
  }

  /// Some blocks side by side with the same sheet and veils as `block`.
  HWY_NOINLINE void resolve(int block, int blocks, int left, int top) {
    const int right = left + blocks * BlockWidth;
const RecordId opaque = tile_.sheets[tile_.opaque.sheet[block]].record;
const std::vector<Veil>& veils = tile_.veils[block];
// Where nothing is interpolated, one span stands for all.
const bool is_plain = is_flat(opaque) && std::ranges::all_of(veils, [&](const Veil& veil) {
  return is_flat(tile_.sheets[veil.sheet].record);
});
const int count = pixels_.count = is_plain ? 1 : place_spans(left, right, top);

if (veils.empty()) {
      shader_.shade(pixels_, opaque, colors_);
    } else {
      for (int i = 0; i < count; ++i) blenders_[i].reset();
      for (const Veil& veil : veils) blend(tile_.sheets[veil.sheet].record);
      blend(opaque);
      for (int i = 0; i < count; ++i) colors_[i] = blenders_[i].colors(background_);
    }

const SpanWriter writer = writer_;
    const Ints* colors = colors_.data();
    for (int x = left; x < right; x += kSpanWidth) {
      for (int y = 0; y < BlockHeight; y += kSpanHeight) {
        writer.write<kSpanWidth>(x, top + y, *colors);
colors += is_plain ? 0 : 1;
      }
    }
  }

 private:
  static constexpr int kSpanWidth = std::min(BlockWidth, kLanes);
  static constexpr int kSpanHeight = kLanes / kSpanWidth;

  HWY_INLINE bool is_flat(RecordId record) const {
return shader_of(tile_.records.data(), record) == kFlatShader;
}

/// Returns their number.
HWY_INLINE int place_spans(int left, int right, int top) {
    int count = 0;
    for (int x = left; x < right; x += kSpanWidth) {
      for (int y = 0; y < BlockHeight; y += kSpanHeight) {
        pixels_.places[count++] = {static_cast<float>(x), static_cast<float>(top + y)};
      }
    }
return count;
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
  Batch<Ints> colors_;
  Batch<PixelBlender<1>> blenders_;
};

HWY_INLINE bool look_alike(const Tile& tile, int block, int other) {
  return tile.opaque.sheet[block] == tile.opaque.sheet[other] &&
         std::ranges::equal(tile.veils[block], tile.veils[other], {}, &Veil::sheet, &Veil::sheet);
}

template <int Samples, int BlockWidth, int BlockHeight>
HWY_NOINLINE void resolve_blocks(const Frame& frame, const Tile& tile, Image& image) {
  const SpanWriter writer(image, tile.rect);
  BatchShader shader(frame, tile);
  SampleResolver<Samples> by_sample(tile, shader, writer, frame.background);
  SheetResolver<BlockWidth, BlockHeight> by_sheet(tile, shader, writer, frame.background);

  const int columns = (tile.rect.width() - 1) / BlockWidth + 1;
  for (int row = 0; row * BlockHeight < tile.rect.height(); ++row) {
    for (int column = 0, blocks = 1; column < columns; column += std::exchange(blocks, 1)) {
      const int block = row * kBlockColumns + column;
      if (tile.opaque.sheet[block] == kOpenBlock) {
        by_sample.add_block(block, column * BlockWidth, row * BlockHeight);
        continue;
      }
      const int most = std::min(by_sheet.kMostBlocks, columns - column);
      while (blocks < most && look_alike(tile, block, block + blocks)) ++blocks;
      by_sheet.resolve(block, blocks, column * BlockWidth, row * BlockHeight);
    }
  }
  by_sample.flush();
}

void resolve_tile(const Frame& frame, const Tile& tile, Image& image) {
  if (frame.grid.samples == 1) resolve_blocks<1, 16, 16>(frame, tile, image);
  if (frame.grid.samples == 4) resolve_blocks<4, 16, 4>(frame, tile, image);
  if (frame.grid.samples == 16) resolve_blocks<16, 4, 4>(frame, tile, image);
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
