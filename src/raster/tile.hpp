#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <vector>

#include "pinhole/buffer.hpp"
#include "pinhole/image.hpp"
#include "raster/sample_grid.hpp"

// A tile is the part of the image that one thread draws at a time, small enough for its cache.
// It is a grid of cells; 4×4 cells are a block, the unit in which large primitives are accepted,
// rejected and found to be hidden.
namespace pinhole {

inline constexpr int kTileColumns = 32;
inline constexpr int kTileRows = 64;
/// Cells from one row to the next. Being odd spreads a column over the cache's sets.
inline constexpr int kRowStride = kTileColumns + 1;
inline constexpr int kTileSamples = kRowStride * kTileRows * kCellSamples;

inline constexpr int kBlockBits = 2;
inline constexpr int kBlockSide = 1 << kBlockBits;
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

using Quad = std::array<float, 4>;

/// The place of a record's first quad in Tile::records; see RecordLayout. Records are written a
/// vector at a time, so the quads of one record lie a vector's lanes apart.
using RecordId = std::int32_t;
/// The background in the opaque samples, and "nothing" in a translucent layer.
inline constexpr RecordId kNoRecord = 0;
inline constexpr float kNoDepth = -std::numeric_limits<float>::infinity();

/// The nearest primitive at each sample.
struct Visibility {
  alignas(64) std::array<float, kTileSamples> depth;
  alignas(64) std::array<RecordId, kTileSamples> record;
  /// For each block, a depth that none of its samples is behind.
  alignas(64) std::array<float, kTileBlocks> farthest;
};

/// Translucent fragments in front of a vector of samples, each sample's nearest first: a vector of
/// depths and a vector of records for each layer.
using LayerStack = Buffer<std::int32_t>;

struct Tile {
  PixelRect rect;
  int columns;  ///< Cells in use, in whole blocks.
  int rows;

  Visibility opaque;
  /// One translucent stroke at a time, so that its overlaps count once.
  Visibility stroke;
  Buffer<Quad> records;
  RecordId records_used;

  std::vector<LayerStack> layers;  ///< One for each vector of samples.
  std::size_t layer_bytes = 0;

  bool anything_visible;
};

}  // namespace pinhole
