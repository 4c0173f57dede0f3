#pragma once

#include <span>

#include "strokes/dashes.hpp"
#include "strokes/features.hpp"
#include "strokes/stroke_marks.hpp"

namespace pinhole {

/// What the threads that work on one stroke share.
struct StrokeJob {
  const Stroke& stroke;
  DashPattern dashes;
  Color color;
  Rgba8 stored_color;
  /// A mark has one colour, so a segment between two is cut into at most this many slices.
  std::uint32_t slices_per_segment;

  std::span<const glm::vec3> positions;
  std::span<const Rgba8> colors;      ///< Empty unless they multiply `color`.
  std::span<const Feature> features;  ///< By segment number, while those are being traced.
  const ClipRows<float>& clip_from_mesh;
  bool clips_depth;
  Size size;
  double pixel_scale;

  glm::dvec2 centre() const { return {0.5 * size.width, 0.5 * size.height}; }
};

}  // namespace pinhole
