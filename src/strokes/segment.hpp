#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <glm/vec4.hpp>

#include "strokes/mark_writer.hpp"
#include "strokes/stroke_job.hpp"

namespace pinhole {

/// A vertex of a path on the screen.
struct PathPoint {
  glm::dvec2 position;
  double depth;  ///< Reversed.
  double w;
  glm::vec4 tint;  ///< Multiplies the stroke's colour, if the stroke takes vertex colours.
};

inline glm::dvec2 perpendicular(glm::dvec2 direction) {
  return {-direction.y, direction.x};
}

/// A straight part of a path. A place on it is a distance in pixels from the foot of the image's
/// centre, so the visible places are small and precise however far away the ends lie.
class Segment {
 public:
  /// The ends must differ.
  Segment(const StrokeJob& job, const PathPoint& from, const PathPoint& to, std::size_t number);

  double begin() const { return begin_; }
  double end() const { return end_; }
  glm::dvec2 direction() const { return direction_; }
  glm::dvec2 point(double place) const { return foot_ + direction_ * place; }
  /// Beyond this place either way, neither the stroke nor a cap reaches the image. It is negative
  /// if the line passes the image by.
  double visible_reach() const;

  /// For a cap or join: the colour and the constant depth of one place.
  Ink ink_at(double place) const;
  /// The same, with a depth that runs on along the segment.
  Ink sloped_ink_at(double place) const;
  /// The stroke between two places, as one rectangle for each colour.
  void add_rectangles(double from, double to, MarkWriter& marks) const;

 private:
  Ink ink(double place, std::uint32_t slice) const;
  std::uint32_t slice_at(double place) const;
  double slice_end(std::uint32_t slice) const;

  const StrokeJob& job_;
  const PathPoint& from_;
  const PathPoint& to_;
  glm::dvec2 direction_;
  glm::dvec2 foot_;
  double begin_;
  double end_;
  double depth_per_pixel_;
  double nearest_depth_;
  std::uint32_t first_sequence_;
  std::uint32_t slices_ = 1;
};

}  // namespace pinhole
