#include "text/layout.hpp"

#include <algorithm>
#include <glm/common.hpp>

#include "base/fail.hpp"
#include "text/utf8.hpp"

namespace pinhole {
namespace {

/// From one baseline to the next: 1.25 em.
constexpr int kLinePitch = Font::kUnitsPerEm * 5 / 4;

/// A combining mark, such as a hat or a vector's arrow, is made to suit a small letter. This moves
/// it from the pen's place after `base` to the middle of that, and above it.
glm::dvec2 mark_offset(const Glyph& base, const Glyph& mark) {
  const double across = (base.left + base.right - mark.left - mark.right) / 2.0 - base.advance;
  const bool is_above = mark.bottom >= Font::kLowerCaseHeight;
  return {across, is_above ? std::min(0, Font::kLowerCaseHeight - base.top) : 0};
}

}  // namespace

glm::dvec2 anchor_shares(Anchor anchor) {
  using enum Anchor;
  const bool is_left = anchor == left || anchor == top_left || anchor == bottom_left;
  const bool is_right = anchor == right || anchor == top_right || anchor == bottom_right;
  const bool is_top = anchor == top || anchor == top_left || anchor == top_right;
  const bool is_bottom = anchor == bottom || anchor == bottom_left || anchor == bottom_right;
  return {is_left ? 0 : is_right ? 1 : 0.5, is_top ? 0 : is_bottom ? 1 : 0.5};
}

bool needs_right_to_left(std::string_view text) {
  int letters = 0;
  while (!text.empty()) {
    const char32_t c = take_character(text);
    const bool is_shaped_form = (c >= 0xFB1D && c <= 0xFDFF) || (c >= 0xFE70 && c <= 0xFEFC);
    if ((c >= 0x590 && c <= 0x7FF) || is_shaped_form) ++letters;
  }
  return letters > 1;
}

void TextLayout::set(std::string_view text, const TextStyle& style) {
  if (!(style.size >= 0 && style.size <= kMaxTextSize)) {
    fail("the size of text must be from 0 to {} pixels, not {}", kMaxTextSize, style.size);
  }
  pixels_per_unit_ = style.size / Font::kUnitsPerEm;
  lines_.clear();
  glyphs_.clear();
  const glm::dvec2 shares = anchor_shares(style.anchor);
  const double last_baseline = static_cast<double>(std::ranges::count(text, '\n')) * kLinePitch;
  const double height = Font::kAscent + last_baseline + Font::kDescent;
  double baseline = Font::kAscent - shares.y * height;
  for (std::size_t start = 0; start <= text.size(); baseline += kLinePitch) {
    const std::string_view line = text.substr(start, text.find('\n', start) - start);
    start += line.size() + 1;
    const std::size_t first = glyphs_.size();
    const double width = set_line(line);
    lines_.push_back(
        {line, {-shares.x * width, baseline * pixels_per_unit_}, width, first, glyphs_.size()});
  }
}

double TextLayout::set_line(std::string_view text) {
  std::int64_t pen = 0;
  Glyph last;
  while (!text.empty()) {
    const char32_t character = take_character(text);
    if (character == '\r') continue;
    const Glyph glyph = font_.glyph(character == '\t' ? ' ' : character);
    pen += font_.kerning(last, glyph);
    if (glyph.has_ink()) {
      glm::dvec2 place(pen, 0);
      if (glyph.advance == 0 && last.has_ink()) place += mark_offset(last, glyph);
      glyphs_.push_back({glyph, place * pixels_per_unit_});
    }
    pen += std::int64_t{glyph.advance} * (character == '\t' ? kTabWidth : 1);
    if (glyph.advance != 0) last = glyph;
  }
  return static_cast<double>(pen) * pixels_per_unit_;
}

TextBox TextLayout::box() const {
  TextBox box;
  const auto include = [&](glm::dvec2 origin, glm::dvec2 low, glm::dvec2 high) {
    box.min = glm::min(box.min, origin + low * pixels_per_unit_);
    box.max = glm::max(box.max, origin + high * pixels_per_unit_);
  };
  for (const Line& line : lines_) {
    include(line.start, {0, -Font::kAscent}, {0, Font::kDescent});
    box.max.x = std::max(box.max.x, line.start.x + line.width);
    for (const auto& [glyph, pen] : glyphs(line)) {
      include(line.start + pen, {glyph.left, -glyph.top}, {glyph.right, -glyph.bottom});
    }
  }
  return box;
}

}  // namespace pinhole
