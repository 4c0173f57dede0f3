#include "svg/markup.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "text/layout.hpp"
#include "text/utf8.hpp"

namespace pinhole::svg {

std::string number(double value, int decimals) {
  // Readers hold numbers in floats.
  constexpr double kLargest = 1e15;
  std::array<char, 32> digits{};
  const char* const end =
      std::to_chars(digits.begin(), digits.end(), std::clamp(value, -kLargest, kLargest),
                    std::chars_format::fixed, decimals)
          .ptr;
  std::string_view text(digits.data(), end);
  text = text.substr(0, text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.remove_suffix(1);
  return std::string(text == "-0" ? "0" : text);
}

std::string paint(std::string_view property, Rgba8 color) {
  std::string text =
      fmt::format(R"( {}="#{:02x}{:02x}{:02x}")", property, color.r, color.g, color.b);
  if (color.a != 255) {
    text += fmt::format(R"( {}-opacity="{}")", property, number(color.a / 255.0, 3));
  }
  return text;
}

void add_subpath(std::span<const glm::dvec2> points, bool is_closed, std::string& data) {
  char lead = 'M';
  for (const glm::dvec2 point : points) {
    data.append(1, lead).append(number(point.x)).append(1, ' ').append(number(point.y));
    lead = 'L';
  }
  if (is_closed) data += 'Z';
}

std::string escaped(std::string_view text) {
  std::string content;
  while (!text.empty()) {
    const std::string_view before = text;
    const char32_t character = take_character(text);
    if (character == '\r') continue;
    if (character == '\t') {
      content.append(kTabWidth, ' ');
    } else if (character == '&' || character == '<' || character == '>') {
      content += character == '&' ? "&amp;" : character == '<' ? "&lt;" : "&gt;";
    } else if (character < ' ' || (character >= kReplacementCharacter && character <= 0xFFFF)) {
      content += "\uFFFD";
    } else {
      content += before.substr(0, before.size() - text.size());
    }
  }
  return content;
}

std::string base64(std::span<const std::uint8_t> bytes) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::size_t count = std::min<std::size_t>(3, bytes.size() - at);
    std::uint32_t bits = 0;
    for (std::size_t k = 0; k < count; ++k) bits |= std::uint32_t{bytes[at + k]} << (16 - 8 * k);
    for (std::size_t k = 0; k < 4; ++k) {
      text += k <= count ? kDigits[bits >> (18 - 6 * k) & 63] : '=';
    }
  }
  return text;
}

}  // namespace pinhole::svg
