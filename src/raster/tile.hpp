#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "pinhole/buffer.hpp"
#include "pinhole/image.hpp"
#include "raster/sample_grid.hpp"

// A tile is the part of the image that one thread draws at a time, small enough for its cache.
// It is a grid of cells; 4×4 cells are a block, the unit in which large primitives are accepted,
// rejected and found to be hidden.
namespace pinhole {

/// Cells from one row to the next. Being odd spreads a column over the cache's sets.
inline constexpr int kRowStride = kTileColumns + 1;
inline constexpr int kTileSamples = kRowStride * kTileRows * kCellSamples;

inline constexpr int kBlockBits = 2;
inline constexpr int kBlockSide = 1 << kBlockBits;
inline constexpr int kBlockSamples = kBlockSide * kBlockSide * kCellSamples;
inline constexpr int kBlockColumns = kTileColumns / kBlockSide;
inline constexpr int kTileBlocks = kBlockColumns * (kTileRows / kBlockSide);

/// No side is over 128 pixels, which keeps edge functions within 32 bits.
inline Size tile_size(const SampleGrid& grid) {
  return {kTileColumns << grid.cell_width_bits, std::min(kTileRows << grid.cell_height_bits, 128)};
}

/// Where a cell's samples start.
constexpr int cell_offset(int column, int row) {
  return (row * kRowStride + column) * kCellSamples;
}

constexpr int block_of(int column, int row) {
  return (row >> kBlockBits) * kBlockColumns + (column >> kBlockBits);
}
/// The column and the row of a block's first cell.
constexpr int block_left(int block) {
  return block % kBlockColumns * kBlockSide;
}
constexpr int block_top(int block) {
  return block / kBlockColumns * kBlockSide;
}

/// Where a block's n-th sample lies, counting through its cells row by row.
constexpr int offset_in_block(int block, int sample) {
  constexpr int kRowSamples = kBlockSide * kCellSamples;
  return cell_offset(block_left(block), block_top(block) + sample / kRowSamples) +
         sample % kRowSamples;
}

/// Where a record's first vec4 lies in Tile::records, in words; see RecordLayout. Records are
/// written a vector at a time, so the vec4s of one record lie a vector's lanes apart.
using RecordId = std::int32_t;
/// The background in the opaque samples, and "nothing" in a translucent layer.
inline constexpr RecordId kNoRecord = 0;
inline constexpr float kNoDepth = -std::numeric_limits<float>::infinity();

/// A block's cover is the primitive that lies over all its samples. This is all that is needed to
/// write those samples out later. The first cover of a tile is the background.
struct BlockCover {
  float x, y, depth, per_x, per_y, nearest;  ///< Its DepthPlane.
  RecordId record;
};
using CoverIndex = std::int32_t;
inline constexpr CoverIndex kBackgroundCover = 0;
inline constexpr CoverIndex kOpenBlock = -1;

/// The nearest primitive at each sample. A block inside one primitive only names that cover. The
/// samples of a block are written out, and it is "open", once anything else needs them.
struct Visibility {
  alignas(64) std::array<CoverIndex, kTileBlocks> cover;
  /// No sample of the block is behind this.
  alignas(64) std::array<float, kTileBlocks> farthest;
  /// For a block that is not open: no sample is in front of this, and the cover's order.
  alignas(64) std::array<float, kTileBlocks> nearest;
  alignas(64) std::array<std::int32_t, kTileBlocks> order;

  alignas(64) std::array<float, kTileSamples> depth;
  alignas(64) std::array<RecordId, kTileSamples> record;
};

/// A translucent cover over a block that is not open.
struct TranslucentCover {
  CoverIndex cover;
  std::int32_t order;
  float farthest;
  float nearest;
};

/// Translucent fragments in front of a vector of samples, each sample's nearest first: a vector of
/// depths and a vector of records for each layer.
using LayerStack = Buffer<std::int32_t>;

struct Tile {
  PixelRect rect;
  const SampleGrid* grid;

  Buffer<float> records;
  RecordId records_used;
  std::vector<BlockCover> covers;

  Visibility opaque;
  /// Where something is drawn by itself first: a translucent stroke, so that its overlaps count
  /// once, or a triangle that ignores depth.
  Visibility alone;

  std::array<std::vector<TranslucentCover>, kTileBlocks> translucent_covers;  ///< Nearest first.
  std::vector<LayerStack> layers;     ///< One for each vector of samples.
  std::size_t translucent_bytes = 0;  ///< In both.

  std::bitset<kTileSamples / 4> unsorted_layers;  ///< By stack; no vector has under four lanes.

  /// A tile whose layers pile up is resolved before it is complete, to find the samples where
  /// nothing more can show. During that, nothing that is still to be drawn is nearer than this.
  std::optional<float> undrawn_depth;

  bool anything_visible;
};

}  // namespace pinhole
