#pragma once

#include <span>

#include "pinhole/object.hpp"
#include "pipeline/draw_list.hpp"
#include "scene/values/formula.hpp"

// The styles of strokes and points, compiled. `evaluate` takes one draw for each copy, whose stroke
// or points began as `fixed`, and sets their numbers and any colour of their own.
namespace pinhole {

struct CompiledStroke {
  CompiledStroke(const StrokeStyle& style, Compiler& compiler, const KeyPath& place);
  void evaluate(const CopyBatch& batch, std::span<Draw* const> draws) const;

  Stroke fixed;
  double pixel_scale;
  Formula width;
  Formula miter_limit;
  Formula crease;
  Formula dash_offset;
  std::optional<PaintFormula> color;
  std::vector<Formula> dash;
  std::string dash_place;
};

struct CompiledPoints {
  CompiledPoints(const PointStyle& style, Compiler& compiler, const KeyPath& place);
  void evaluate(const CopyBatch& batch, std::span<Draw* const> draws) const;

  Points fixed;
  double pixel_scale;
  Formula size;
  std::optional<PaintFormula> color;
};

}  // namespace pinhole
