#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <span>

#include "pinhole/image.hpp"
#include "pinhole/simd.hpp"

// Blending over a finished image. What lies beyond its edges is cut off.
namespace pinhole {

/// One colour, laid on as thickly as a level from 0 to 255 says for each pixel.
struct Stamp {
  /// Each row of levels ends in this many zeros, so that whole vectors can be read.
  static constexpr int kPadding = 15;

  const std::uint8_t* levels;
  glm::ivec2 corner;
  glm::ivec2 size;
  Rgba8 color;
};

/// Later stamps lie over earlier ones.
void overlay_stamps(std::span<const Stamp> stamps, Simd simd, Image& image);

void overlay_image(const Image& over, glm::ivec2 corner, Simd simd, Image& image);

}  // namespace pinhole
