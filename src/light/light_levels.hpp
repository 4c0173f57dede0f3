#pragma once

#include <array>
#include <cstdint>
#include <glm/vec4.hpp>
#include <span>

#include "pinhole/buffer.hpp"
#include "pinhole/image.hpp"

namespace pinhole {

/// Four floats a pixel, in rows from the top.
struct FloatImage {
  FloatImage() = default;
  explicit FloatImage(Size image_size) : size(image_size), pixels(size.area(), glm::vec4(0)) {}

  glm::vec4* row(int y) { return &pixels[static_cast<std::size_t>(y) * size.width]; }
  const glm::vec4* row(int y) const { return &pixels[static_cast<std::size_t>(y) * size.width]; }

  Size size;
  Buffer<glm::vec4> pixels;
};

/// What lies beyond the left and right edges. The top and bottom rows always go on for ever.
enum class Sides : std::uint8_t { clamp, wrap };

/// Each pixel is the mean of the area that it takes of `source`.
FloatImage resized(const FloatImage& source, Size size);
/// Half the size, rounded up, and a little blurred so that a bright spot keeps its exact place.
FloatImage halved_smoothly(const FloatImage& source, Sides sides);
/// Twice the size, as a quadratic B-spline, which wraps round.
FloatImage doubled_smoothly(const FloatImage& source);

/// Up to sixteen ever blurrier versions of an image, laid out for filtering.
struct LightLevels {
  void add(const FloatImage& image, Sides sides);

  int count = 0;
  /// A level has a border of one texel all round, and `first` is that border's top left corner.
  std::array<std::int32_t, 16> first{}, widths{}, heights{};
  Buffer<glm::vec4> texels;
};

}  // namespace pinhole
