#include "pinhole/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "text/text_painter.hpp"
#include "text/utf8.hpp"

namespace pinhole {

TextBox measure_text(std::string_view text, const TextStyle& style) {
  TextLayout layout;
  layout.set(text, style);
  return layout.box();
}

std::string missing_glyphs(std::string_view text) {
  constexpr std::size_t kMostNamed = 8;
  std::vector<char32_t> named;
  std::string list;
  while (!text.empty()) {
    const std::string_view before = text;
    const char32_t character = take_character(text);
    const bool is_spacing = character == '\n' || character == '\r' || character == '\t';
    if (is_spacing || Font::get().glyph(character).index != 0) continue;
    if (std::ranges::count(named, character) > 0) continue;
    if (named.size() == kMostNamed) return list + " and more";
    if (!named.empty()) list += ", ";
    named.push_back(character);
    const std::string code = fmt::format("U+{:04X}", static_cast<std::uint32_t>(character));
    const bool is_control = character < 0xA0;
    const std::string_view spelling = before.substr(0, before.size() - text.size());
    list += is_control ? code : fmt::format("'{}' ({})", spelling, code);
  }
  return list;
}

void draw_text(Image& image, std::string_view text, glm::dvec2 at, const TextStyle& style) {
  const PlacedText placed{text, at, style};
  TextPainter(best_simd()).paint({&placed, 1}, image);
}

}  // namespace pinhole
