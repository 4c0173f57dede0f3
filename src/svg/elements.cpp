#include "svg/elements.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/geometric.hpp>

#include "strokes/dashes.hpp"
#include "svg/markup.hpp"
#include "text/text_painter.hpp"

namespace pinhole::svg {
namespace {

using Piece = CentreLines::Piece;

Rgba8 opaque(Rgba8 color) {
  return {color.r, color.g, color.b, 255};
}

std::string group_opacity(std::uint8_t alpha) {
  return alpha == 255 ? "" : fmt::format(R"( opacity="{}")", number(alpha / 255.0, 3));
}

std::string stroke_attributes(const Stroke& stroke, const DashPattern& dashes) {
  std::string text = fmt::format(R"( fill="none" stroke-width="{}")", number(stroke.width, 3));
  if (stroke.cap != Cap::butt) {
    text += fmt::format(R"( stroke-linecap="{}")", stroke.cap == Cap::round ? "round" : "square");
  }
  if (stroke.join == Join::miter) {
    text += fmt::format(R"( stroke-miterlimit="{}")", number(std::max(stroke.miter_limit, 1.0)));
  } else {
    text += fmt::format(R"( stroke-linejoin="{}")", stroke.join == Join::round ? "round" : "bevel");
  }
  if (dashes.is_solid()) return text;
  text += R"( stroke-dasharray=")";
  for (const double length : stroke.dash) text += number(length, 4) + ' ';
  text.back() = '"';
  return text;
}

glm::dvec2 way_of(const Piece& piece) {
  return piece.to - piece.from;
}

/// Whether a piece can be part of the subpath of the one before. Edges are paths of their own, but
/// dashes that run on round a gentle turn need no new start.
bool runs_on(const Piece& before, const Piece& piece, const DashPattern& dashes) {
  if (piece.color != before.color) return false;
  if (piece.is_joined) return true;
  if (dashes.is_solid() || glm::dvec2(before.to) != glm::dvec2(piece.from)) return false;
  const double length = glm::length(way_of(before));
  const double slip =
      std::remainder(before.dash_phase + length - piece.dash_phase, dashes.period());
  return std::abs(slip) < 1e-3 &&
         glm::dot(way_of(before), way_of(piece)) > 0.7 * length * glm::length(way_of(piece));
}

struct Subpath {
  std::vector<glm::dvec2> points;
  bool is_closed;
  double dash_phase;
};

Subpath subpath_of(std::span<const Piece> pieces, std::size_t first, std::size_t end) {
  Subpath path{{pieces[first].from}, false, pieces[first].dash_phase};
  // Where the colour changes, a little of the piece before gives the join and hides the seam.
  if (pieces[first].is_joined && first > 0 && pieces[first].color.a == 255) {
    const double length = glm::length(way_of(pieces[first - 1]));
    const double lead = std::min(length, 0.5);
    path.points.insert(path.points.begin(),
                       path.points[0] - way_of(pieces[first - 1]) * (lead / length));
    path.dash_phase -= lead;
  }
  for (std::size_t k = first; k < end; ++k) path.points.emplace_back(pieces[k].to);
  path.is_closed =
      pieces[end - 1].closes && glm::distance(path.points.front(), path.points.back()) < 1e-6;
  if (path.is_closed) path.points.pop_back();
  return path;
}

}  // namespace

void write_stroke(const CentreLines& lines, const Stroke& stroke, std::string& out) {
  const std::span<const Piece> pieces = lines.pieces;
  if (pieces.empty() && lines.heads.empty()) return;
  // A stroke is painted once where it overlaps itself, so its opacity is its group's if it can be.
  const Rgba8 usual = pieces.empty() ? lines.heads[0].color : pieces[0].color;
  const auto has_usual_alpha = [&](const auto& part) { return part.color.a == usual.a; };
  const bool is_even = std::ranges::all_of(pieces, has_usual_alpha) &&
                       std::ranges::all_of(lines.heads, has_usual_alpha);
  const auto own = [&](Rgba8 color) { return is_even ? opaque(color) : color; };
  const DashPattern dashes(stroke);
  out += fmt::format("<g{}{}{}>\n", paint("stroke", opaque(usual)),
                     stroke_attributes(stroke, dashes), is_even ? group_opacity(usual.a) : "");

  // Readers refuse very long attributes.
  constexpr std::size_t kLongestData = 100'000;
  std::string attributes;
  std::string data;
  const auto flush = [&] {
    if (!data.empty()) out += fmt::format("<path{} d=\"{}\"/>\n", attributes, data);
    data.clear();
  };
  for (std::size_t first = 0, end = 1; first < pieces.size(); first = end++) {
    while (end < pieces.size() && runs_on(pieces[end - 1], pieces[end], dashes)) ++end;
    const Subpath path = subpath_of(pieces, first, end);
    const Rgba8 color = own(pieces[first].color);
    std::string wanted = color == opaque(usual) ? "" : paint("stroke", color);
    if (!dashes.is_solid() && path.dash_phase != 0) {
      const double phase = std::fmod(path.dash_phase + dashes.period(), dashes.period());
      wanted += fmt::format(R"( stroke-dashoffset="{}")", number(phase));
    }
    if (wanted != attributes || data.size() > kLongestData) flush();
    attributes = wanted;
    add_subpath(path.points, path.is_closed, data);
  }
  flush();
  for (const CentreLines::Head& head : lines.heads) {
    attributes = paint("fill", own(head.color)) + R"( stroke="none")";
    add_subpath(head.corners, true, data);
    flush();
  }
  out += "</g>\n";
}

void write_points(std::span<const StyledPoint> points, bool as_one_shape, std::string& out) {
  for (std::size_t k = 0; k < points.size();) {
    const Rgba8 color = points[k].point.color;
    const Points* const style = points[k].style;
    out +=
        fmt::format("<g{}>\n", as_one_shape ? paint("fill", opaque(color)) + group_opacity(color.a)
                                            : paint("fill", color));
    for (; k < points.size() && points[k].point.color == color && points[k].style == style; ++k) {
      const glm::dvec2 at = points[k].point.position;
      const double half = style->size / 2;
      if (style->shape == PointShape::round) {
        out += fmt::format("<circle cx=\"{}\" cy=\"{}\" r=\"{}\"/>\n", number(at.x), number(at.y),
                           number(half, 3));
      } else {
        out += fmt::format("<rect x=\"{0}\" y=\"{1}\" width=\"{2}\" height=\"{2}\"/>\n",
                           number(at.x - half), number(at.y - half), number(style->size, 3));
      }
    }
    out += "</g>\n";
  }
}

void write_labels(std::span<const PlacedText> labels, Size size, std::string& out) {
  if (labels.empty()) return;
  // Verdana is nearly as wide, and is found where DejaVu is not.
  out +=
      R"(<g font-family="'DejaVu Sans', Verdana, sans-serif" text-rendering="geometricPrecision">)";
  out += '\n';
  TextLayout layout;
  for (const PlacedText& label : labels) {
    layout.set(label.text, label.style);
    const glm::dvec2 low = label.at + layout.box().min;
    const glm::dvec2 high = label.at + layout.box().max;
    if (!(high.x > 0 && high.y > 0 && low.x < size.width && low.y < size.height)) continue;
    const double share = anchor_shares(label.style.anchor).x;
    const std::string anchor =
        share == 0 ? "" : fmt::format(R"( text-anchor="{}")", share == 1 ? "end" : "middle");
    for (const TextLayout::Line& line : layout.lines()) {
      if (layout.glyphs(line).empty()) continue;
      out += fmt::format(
          "<text x=\"{}\" y=\"{}\" font-size=\"{}\"{}{} xml:space=\"preserve\">{}</text>\n",
          number(label.at.x), number(snapped_baseline(label.at.y + line.start.y)),
          number(label.style.size), anchor, paint("fill", to_rgba8(label.style.color)),
          escaped(line.text));
    }
  }
  out += "</g>\n";
}

}  // namespace pinhole::svg
