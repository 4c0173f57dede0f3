#include "raster/sample_grid.hpp"

#include <span>

#include "base/fail.hpp"

namespace pinhole {
namespace {

/// Direct3D's standard patterns, in steps from the pixel's top left corner.
std::span<const SamplePosition> sample_pattern(int samples) {
  static constexpr std::array<SamplePosition, 1> kOne{{{8, 8}}};
  static constexpr std::array<SamplePosition, 4> kFour{{{6, 2}, {14, 6}, {2, 10}, {10, 14}}};
  // clang-format off
  static constexpr std::array<SamplePosition, 16> kSixteen{{
      {9, 9}, {7, 5}, {5, 10}, {12, 7}, {3, 6}, {10, 13}, {13, 11}, {11, 3},
      {6, 14}, {8, 1}, {4, 2}, {2, 12}, {0, 8}, {15, 4}, {14, 15}, {1, 0}}};
  // clang-format on
  if (samples == 1) return kOne;
  if (samples == 4) return kFour;
  if (samples == 16) return kSixteen;
  fail("samples must be 1, 4 or 16, not {}", samples);
}

}  // namespace

SampleGrid::SampleGrid(int samples_per_pixel)
    : samples(samples_per_pixel),
      cell_width_bits(samples == 16 ? 0 : 2),
      cell_height_bits(samples == 1 ? 2 : 0) {
  const std::span<const SamplePosition> pattern = sample_pattern(samples);
  for (int lane = 0; lane < kCellSamples; ++lane) {
    const int pixel = lane / samples;
    x[lane] = (pixel % 4 << kStepBits) + pattern[lane % samples].x;
    y[lane] = (pixel / 4 << kStepBits) + pattern[lane % samples].y;
    for (int column = 0; column < kTileColumns; ++column) {
      x_in_column[column][lane] =
          static_cast<float>((column << (cell_width_bits + kStepBits)) + x[lane]);
    }
    for (int row = 0; row < kTileRows; ++row) {
      y_in_row[row][lane] = static_cast<float>((row << (cell_height_bits + kStepBits)) + y[lane]);
    }
  }
  const auto [first, last] = std::ranges::minmax(pattern, {}, &SamplePosition::x);
  first_offset = first.x << kSubpixelsPerStepBits;
  last_offset = last.x << kSubpixelsPerStepBits;
}

}  // namespace pinhole
