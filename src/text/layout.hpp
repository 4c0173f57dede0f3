#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "pinhole/text.hpp"
#include "text/font.hpp"

namespace pinhole {

/// A tab is this many spaces.
inline constexpr int kTabWidth = 4;

/// How far along a box's width and height an anchor lies: 0, ½ or 1.
glm::dvec2 anchor_shares(Anchor anchor);

/// Whether text has more than one letter of a script that runs that way. A lone one is a symbol.
bool needs_right_to_left(std::string_view text);

/// Sets text in lines, kerned. It keeps its memory from one text to the next.
class TextLayout {
 public:
  struct PlacedGlyph {
    Glyph glyph;
    glm::dvec2 pen;  ///< In pixels from the start of its line, with +y down.
  };

  struct Line {
    std::string_view text;
    glm::dvec2 start;  ///< The left end of its baseline, in pixels from the anchor.
    double width;
    std::size_t first_glyph;
    std::size_t end_glyph;
  };

  /// Throws Error if the size is out of range.
  void set(std::string_view text, const TextStyle& style);

  std::span<const Line> lines() const { return lines_; }
  /// Those that have ink.
  std::span<const PlacedGlyph> glyphs(const Line& line) const {
    return {glyphs_.data() + line.first_glyph, glyphs_.data() + line.end_glyph};
  }
  double pixels_per_unit() const { return pixels_per_unit_; }
  TextBox box() const;

 private:
  /// Returns its width.
  double set_line(std::string_view text);

  const Font& font_ = Font::get();
  double pixels_per_unit_ = 0;
  std::vector<Line> lines_;
  std::vector<PlacedGlyph> glyphs_;
};

}  // namespace pinhole
