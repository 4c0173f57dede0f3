#include "scene/objects/compiled_marks.hpp"

#include "base/fail.hpp"

namespace pinhole {
namespace {

constexpr double kMaxPixelWidth = 16384;
constexpr double kShortestDashPeriod = 0.05;
constexpr std::size_t kMaxDashes = 64;
constexpr Range kDashRange{0, 1e9};
constexpr Range kDashOffsetRange{-1e12, 1e12};

Range width_range(const Compiler& compiler) {
  return {0, kMaxPixelWidth / compiler.pixel_scale};
}

/// Calls `set` with each copy's draw and its value of `formula`.
template <class Set>
void assign(const Formula& formula, const CopyBatch& batch, std::span<Draw* const> draws,
            const Set& set) {
  Column values;
  formula.evaluate(batch, values);
  for (std::uint32_t k = 0; k < batch.size; ++k) set(*draws[k], values[k]);
}

template <class Set>
void assign(const PaintFormula& formula, const CopyBatch& batch, std::span<Draw* const> draws,
            const Set& set) {
  ColorColumn colors;
  formula.evaluate(batch, colors);
  for (std::uint32_t k = 0; k < batch.size; ++k) set(*draws[k], colors[k]);
}

}  // namespace

// Every draw that these two write to was made with a stroke or points.
// NOLINTBEGIN(bugprone-unchecked-optional-access)
CompiledStroke::CompiledStroke(const StrokeStyle& style, Compiler& compiler, const KeyPath& place)
    : fixed{.cap = style.cap,
            .join = style.join,
            .edges = style.edges,
            .hidden = style.hidden,
            .arrow = style.arrow},
      pixel_scale(compiler.pixel_scale),
      width(style.width, compiler, place / "width", width_range(compiler)),
      miter_limit(style.miter_limit, compiler, place / "miter_limit", kPositive),
      crease(style.crease, compiler, place / "crease", {0, 180}),
      dash_offset(style.dash_offset, compiler, place / "dash_offset", kDashOffsetRange) {
  if (style.color) color.emplace(*style.color, compiler, place / "color");
  const KeyPath lengths = place / "dash";
  if (style.dash.size() > kMaxDashes) lengths.fail("holds at most {} lengths", kMaxDashes);
  for (const Number& length : style.dash) {
    dash.emplace_back(length, compiler, lengths[dash.size()], kDashRange);
  }
  fixed.dash.resize(dash.size());
  if (!dash.empty()) dash_place = lengths.text();
}

void CompiledStroke::evaluate(const CopyBatch& batch, std::span<Draw* const> draws) const {
  const auto number = [&](const Formula& formula, double Stroke::*member, double factor) {
    assign(formula, batch, draws,
           [&](Draw& draw, double value) { (*draw.stroke).*member = value * factor; });
  };
  number(width, &Stroke::width, pixel_scale);
  number(miter_limit, &Stroke::miter_limit, 1);
  number(crease, &Stroke::crease_degrees, 1);
  number(dash_offset, &Stroke::dash_offset, pixel_scale);
  if (color) {
    assign(*color, batch, draws, [](Draw& draw, Color value) { draw.stroke->color = value; });
  }
  for (std::size_t index = 0; index < dash.size(); ++index) {
    assign(dash[index], batch, draws,
           [&](Draw& draw, double value) { draw.stroke->dash[index] = value * pixel_scale; });
  }
  for (const Draw* draw : draws) {
    double period = 0;
    // An odd list runs twice before it repeats.
    for (const double length : draw->stroke->dash) period += length * (1 + dash.size() % 2);
    if (period > 0 && period < kShortestDashPeriod) {
      fail("{}: the pattern repeats every {:g} pixels {}; it must be 0 or at least {}", dash_place,
           period, when(batch.moment), kShortestDashPeriod);
    }
  }
}

CompiledPoints::CompiledPoints(const PointStyle& style, Compiler& compiler, const KeyPath& place)
    : fixed{.shape = style.shape, .shaded = style.shaded},
      pixel_scale(compiler.pixel_scale),
      size(style.size, compiler, place / "size", width_range(compiler)) {
  if (style.color) color.emplace(*style.color, compiler, place / "color");
  if (style.shaded && style.shape == PointShape::round) {
    (place / "shaded").fail("round points cannot be shaded; leave out \"shape\"");
  }
}

void CompiledPoints::evaluate(const CopyBatch& batch, std::span<Draw* const> draws) const {
  assign(size, batch, draws,
         [&](Draw& draw, double value) { draw.points->size = value * pixel_scale; });
  if (color) {
    assign(*color, batch, draws, [](Draw& draw, Color value) { draw.points->color = value; });
  }
}

// NOLINTEND(bugprone-unchecked-optional-access)

}  // namespace pinhole
