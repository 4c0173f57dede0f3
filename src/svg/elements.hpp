#pragma once

#include <span>
#include <string>

#include "strokes/centre_lines.hpp"
#include "strokes/point_marks.hpp"
#include "text/labels.hpp"

// Strokes, points and labels as SVG's elements.
namespace pinhole::svg {

void write_stroke(const CentreLines& lines, const Stroke& stroke, std::string& out);

struct StyledPoint {
  PlacedPoint point;
  const Points* style;
};

/// `as_one_shape`: the points of a style are painted once where they overlap, as on a canvas.
void write_points(std::span<const StyledPoint> points, bool as_one_shape, std::string& out);

void write_labels(std::span<const PlacedText> labels, Size size, std::string& out);

}  // namespace pinhole::svg
