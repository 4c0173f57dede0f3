#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "image/overlay.hpp"
#include "text/labels.hpp"
#include "text/layout.hpp"

namespace pinhole {

/// Baselines lie between rows of pixels, which keeps letters sharp.
double snapped_baseline(double y);

/// Draws text over images. It keeps each glyph's coverage for the next time that it is wanted.
class TextPainter {
 public:
  explicit TextPainter(Simd simd) : simd_(simd) {}

  /// The later text lies on top. Returns whether any glyph reached the image.
  bool paint(std::span<const PlacedText> texts, Image& image);

 private:
  struct Coverage {
    glm::ivec2 corner;  ///< From the pixel that holds the pen.
    glm::ivec2 size;
    std::vector<std::uint8_t> levels;  ///< As a Stamp has them.
  };

  bool add_glyph(const Glyph& glyph, glm::dvec2 pen, Rgba8 color, Image& image);
  void flush(Image& image);

  Simd simd_;
  TextLayout layout_;
  /// By size, glyph and the pen's place within its pixel.
  std::unordered_map<std::uint64_t, Coverage> coverages_;
  std::size_t kept_bytes_ = 0;
  std::vector<Stamp> stamps_;
};

}  // namespace pinhole
