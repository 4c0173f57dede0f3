#pragma once

#include <array>
#include <glm/vec2.hpp>
#include <span>

#include "strokes/stroke_marks.hpp"

namespace pinhole {

/// The depth and colour of a piece of a stroke.
struct Ink {
  glm::dvec2 origin;
  double depth;  ///< Reversed, at `origin`.
  glm::dvec2 depth_per_pixel;
  double nearest_depth;
  Rgba8 color;
  std::uint32_t sequence;
};

/// Gathers marks and hands them to a sink in batches.
class MarkWriter {
 public:
  MarkWriter(Size size, const MarkSink& sink) : size_(size.width, size.height), sink_(sink) {}

  /// Room for a mark that is known to lie within kMarkMargin of the image.
  Mark& add() {
    if (count_ == batch_.size()) flush();
    return batch_[count_++];
  }
  /// A convex quadrilateral of any size: dropped if it misses the image, else cut to the margin.
  void add_quad(const std::array<glm::dvec2, 4>& corners, const Ink& ink);
  /// The same for a convex polygon.
  void add_polygon(std::span<const glm::dvec2> corners, const Ink& ink);
  void flush();

 private:
  void add_within_margin(const std::array<glm::dvec2, 4>& corners, const Ink& ink);

  glm::dvec2 size_;
  const MarkSink& sink_;
  std::size_t count_ = 0;
  std::array<Mark, 256> batch_;
};

}  // namespace pinhole
