#include "svg/line_parts.hpp"

#include <algorithm>
#include <cmath>

#include "base/parallel.hpp"

namespace pinhole::svg {
namespace {

using Piece = CentreLines::Piece;

/// In pixels. Shorter leftovers of a piece come from rounding.
constexpr double kLeastLength = 0.05;

double length_of(const Piece& piece) {
  return glm::length(glm::dvec2(piece.to - piece.from));
}

/// Adds a stretch of a piece, joined to the last one only if nothing was lost between them.
void add_part(const Piece& piece, Stretch stretch, std::vector<Piece>& parts) {
  const double length = length_of(piece);
  const bool is_whole = stretch.begin <= 0 && stretch.end >= 1;
  if (!is_whole && (stretch.end - stretch.begin) * length < kLeastLength) return;
  Piece part = piece;
  if (stretch.begin > 0) part.from = glm::mix(piece.from, piece.to, stretch.begin);
  if (stretch.end < 1) part.to = glm::mix(piece.from, piece.to, stretch.end);
  part.dash_phase += stretch.begin * length;
  part.is_joined &=
      stretch.begin <= 0 && !parts.empty() && glm::dvec2(parts.back().to) == glm::dvec2(piece.from);
  parts.push_back(part);
}

/// Where a piece lies across or along another, and in front of it.
Stretch passing_over(const Piece& piece, const Piece& other, double reach) {
  const double length = length_of(other);
  const glm::dvec3 way = (other.to - other.from) / length;
  const glm::dvec3 from = piece.from - other.from;
  const glm::dvec3 to = piece.to - other.from;
  const auto along = [&](glm::dvec3 at) { return glm::dot(glm::dvec2(way), glm::dvec2(at)); };
  const auto lead = [&](glm::dvec3 at) {
    return at.z - way.z * along(at) - std::abs(way.z) / 32 - 0x1p-18 * std::abs(other.from.z);
  };
  Stretch stretch;
  stretch.keep_positive(reach + wedge(way, from), reach + wedge(way, to));
  stretch.keep_positive(reach - wedge(way, from), reach - wedge(way, to));
  stretch.keep_positive(reach + along(from), reach + along(to));
  stretch.keep_positive(length + reach - along(from), length + reach - along(to));
  // Lines that meet are left as they are: only what is in front all the way counts.
  const bool is_in_front =
      lead(glm::mix(from, to, stretch.begin)) > 0 && lead(glm::mix(from, to, stretch.end)) > 0;
  return is_in_front ? stretch : Stretch{0, 0};
}

/// Where a piece runs along the middle of another.
Stretch running_along(const Piece& piece, const Piece& other) {
  const double length = length_of(other);
  const glm::dvec2 way = glm::dvec2(other.to - other.from) / length;
  const glm::dvec2 from = piece.from - other.from;
  const glm::dvec2 to = piece.to - other.from;
  Stretch stretch;
  stretch.keep_positive(glm::dot(way, from) + kLeastLength, glm::dot(way, to) + kLeastLength);
  stretch.keep_positive(length + kLeastLength - glm::dot(way, from),
                        length + kLeastLength - glm::dot(way, to));
  const auto is_on_it = [&](double share) {
    return std::abs(wedge(way, glm::mix(from, to, share))) < kLeastLength;
  };
  // A piece that merely carries on from the other's end keeps its start.
  const bool is_long = (stretch.end - stretch.begin) * length_of(piece) > 2 * kLeastLength;
  return is_long && is_on_it(stretch.begin) && is_on_it(stretch.end) ? stretch : Stretch{0, 0};
}

}  // namespace

LineParts divide_lines(const CentreLines& lines, const Stroke& stroke, std::uint32_t draw,
                       const Occluders& occluders) {
  std::vector<Occluders::Occlusion> occlusions(lines.pieces.size());
  parallel_ranges(occlusions.size(), 1024, [&](std::size_t begin, std::size_t end) {
    for (std::size_t k = begin; k < end; ++k) {
      occlusions[k] = occluders.occlusion(lines.pieces[k].from, lines.pieces[k].to, draw);
    }
  });

  LineParts parts;
  for (std::size_t k = 0; k < occlusions.size(); ++k) {
    const Piece& piece = lines.pieces[k];
    // A line stops short of a face that hides it, by as much as its cap reaches on.
    const double cap = stroke.cap == Cap::butt ? 0 : stroke.width / 2 / length_of(piece);
    Stretches lost;
    for (const Stretch& hidden : occlusions[k].hidden.parts()) {
      add_part(piece, hidden, parts.hidden.pieces);
      const bool is_sliver = (hidden.end - hidden.begin) * length_of(piece) < kLeastLength;
      if (is_sliver && !occlusions[k].hidden.is_whole()) continue;
      lost.add({std::max(hidden.begin - cap, 0.0), std::min(hidden.end + cap, 1.0)});
    }
    const auto add_rest = [&](const Stretches& other, CentreLines& to) {
      Stretches neither = lost;
      for (const Stretch& stretch : other.parts()) neither.add(stretch);
      const Stretches rest = neither.rest();
      for (const Stretch& stretch : rest.parts()) add_part(piece, stretch, to.pieces);
    };
    add_rest(occlusions[k].veiled, parts.bare);
    if (!occlusions[k].veiled.parts().empty()) add_rest(occlusions[k].veiled.rest(), parts.veiled);
  }
  for (Piece& piece : parts.veiled.pieces) {
    piece.color = occluders.dimmed(piece.color, (piece.from + piece.to) / 2.0);
  }
  for (CentreLines::Head head : lines.heads) {
    const glm::dvec2 back = (head.corners[2] - head.corners[0]) / 2.0;
    const glm::dvec3 middle(head.corners[0] + back,
                            head.depth + glm::dot(head.depth_per_pixel, back));
    head.color = occluders.dimmed(head.color, middle);
    const auto [hidden, veiled] = occluders.occlusion(middle, middle, draw);
    CentreLines& shown = veiled.is_whole() ? parts.veiled : parts.bare;
    (hidden.is_whole() ? parts.hidden : shown).heads.push_back(head);
  }
  return parts;
}

void drop_doubled_lines(CentreLines& hidden, const CentreLines& visible) {
  std::vector<Piece> all = visible.pieces;
  all.insert(all.end(), hidden.pieces.begin(), hidden.pieces.end());
  std::vector<ScreenBox> boxes;
  boxes.reserve(all.size());
  for (const Piece& piece : all) {
    boxes.push_back(ScreenBox::around(std::array{piece.from, piece.to}, kLeastLength));
  }
  const BoxTree tree(boxes);
  hidden.pieces.clear();
  for (std::size_t k = visible.pieces.size(); k < all.size(); ++k) {
    const auto is_near = [&](const ScreenBox& box) {
      return box.meets(boxes[k]) && box.meets_line(all[k].from, all[k].to, 0);
    };
    Stretches doubled;
    tree.search(is_near, [&](std::uint32_t other) {
      if (other < k) doubled.add(running_along(all[k], all[other]));
      return !doubled.is_whole();
    });
    const Stretches rest = doubled.rest();
    for (const Stretch& stretch : rest.parts()) add_part(all[k], stretch, hidden.pieces);
  }
}

std::vector<CentreLines> overpasses(std::span<const StrokedLines> strokes) {
  std::vector<std::pair<std::size_t, const Piece*>> pieces;
  for (std::size_t k = 0; k < strokes.size(); ++k) {
    for (const Piece& piece : strokes[k].lines.pieces) pieces.emplace_back(k, &piece);
  }
  std::vector<CentreLines> again(strokes.size());
  const auto is_like_first = [&](const auto& entry) {
    return entry.second->color == pieces[0].second->color;
  };
  if (strokes.size() < 2 || std::ranges::all_of(pieces, is_like_first)) return again;

  std::vector<ScreenBox> boxes;
  boxes.reserve(pieces.size());
  for (const auto& [owner, piece] : pieces) {
    // Half a pixel more takes in the smoothed edge.
    const double radius = strokes[owner].stroke->width / 2 + 0.5;
    boxes.push_back(ScreenBox::around(std::array{piece->from, piece->to}, radius));
  }
  const BoxTree tree(boxes);
  for (std::size_t k = 0; k < pieces.size(); ++k) {
    const std::size_t owner = pieces[k].first;
    const Piece& piece = *pieces[k].second;
    if (piece.color.a != 255) continue;
    const double width = strokes[owner].stroke->width;
    const auto may_lie_under = [&](const ScreenBox& box) {
      return box.min.z < boxes[k].max.z && box.meets(boxes[k]) &&
             box.meets_line(piece.from, piece.to, width);
    };
    Stretches over;
    tree.search(may_lie_under, [&](std::uint32_t index) {
      const auto [other_owner, other] = pieces[index];
      if (other_owner <= owner || other->color == piece.color) return true;
      over.add(passing_over(piece, *other, (width + strokes[other_owner].stroke->width + 1) / 2));
      return !over.is_whole();
    });
    for (const Stretch& stretch : over.parts()) add_part(piece, stretch, again[owner].pieces);
  }
  return again;
}

}  // namespace pinhole::svg
