#pragma once

#include <array>
#include <cstdint>

#include "pinhole/color.hpp"

namespace pinhole {

/// How far beyond the image, in pixels, the corners of a mark may lie.
inline constexpr float kMarkMargin = 4096;

/// A convex piece of a stroke or a point, in screen space and of one colour. The corners go round
/// it either way; a triangle repeats one. Pieces may overlap: a stroke is their union.
struct alignas(16) Mark {
  std::array<float, 4> x;
  std::array<float, 4> y;

  /// Reversed depth: its value at corner 0, its change per pixel, and a cap on the result.
  float depth;
  float depth_per_x;
  float depth_per_y;
  float nearest_depth;

  Rgba8 color;
  /// The segment or vertex that it belongs to. At equal depth the higher wins, so two marks that
  /// overlap with one `sequence` have one colour.
  std::uint32_t sequence;
};

}  // namespace pinhole
