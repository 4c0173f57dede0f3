#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

// Three units of length: pixels; steps of 1/16 pixel, on which every sample lies; and subpixels
// of 1/256 pixel, to which vertices snap.
namespace pinhole {

inline constexpr int kSubpixelBits = 8;
inline constexpr int kStepBits = 4;
inline constexpr int kSubpixelsPerStepBits = kSubpixelBits - kStepBits;

/// Samples are stored in cells of sixteen, which the widest vector tests at once.
inline constexpr int kCellSamples = 16;
/// The cells of a tile; see tile.hpp.
inline constexpr int kTileColumns = 32;
inline constexpr int kTileRows = 64;

struct SamplePosition {
  int x;
  int y;
};

/// How a cell's samples lie on the screen. It holds 4×4 pixels of one sample, 4×1 pixels of four
/// or one pixel of sixteen: pixel by pixel in rows, each pixel's samples together.
struct SampleGrid {
  explicit SampleGrid(int samples_per_pixel);

  int samples;
  int cell_width_bits;
  int cell_height_bits;
  /// In steps from the cell's top left corner.
  alignas(64) std::array<std::int32_t, kCellSamples> x{};
  alignas(64) std::array<std::int32_t, kCellSamples> y{};
  /// In steps from the tile's corner: x for each column of cells, and y for each row.
  alignas(64) std::array<std::array<float, kCellSamples>, kTileColumns> x_in_column;
  alignas(64) std::array<std::array<float, kCellSamples>, kTileRows> y_in_row;
  /// The least and the greatest offset of a sample in its pixel, along either axis, in subpixels.
  int first_offset;
  int last_offset;
};

/// Both ends are included.
struct PixelRect {
  std::int16_t left;
  std::int16_t top;
  std::int16_t right;
  std::int16_t bottom;

  static PixelRect of(int left, int top, int right, int bottom) {
    return {static_cast<std::int16_t>(left), static_cast<std::int16_t>(top),
            static_cast<std::int16_t>(right), static_cast<std::int16_t>(bottom)};
  }
  int width() const { return right - left + 1; }
  int height() const { return bottom - top + 1; }
  bool empty() const { return left > right || top > bottom; }
  PixelRect operator&(const PixelRect& other) const {
    return {std::max(left, other.left), std::max(top, other.top), std::min(right, other.right),
            std::min(bottom, other.bottom)};
  }
};

}  // namespace pinhole
