#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

namespace pinhole {

inline constexpr char32_t kReplacementCharacter = 0xFFFD;

/// Removes the first character from text that is not empty. A byte that starts none counts as
/// U+FFFD.
constexpr char32_t take_character(std::string_view& text) {
  const auto first = static_cast<std::uint8_t>(text.front());
  text.remove_prefix(1);
  if (first < 0x80) return first;
  const auto more = static_cast<std::size_t>(std::countl_one(first) - 1);
  if (more < 1 || more > 3 || more > text.size()) return kReplacementCharacter;
  char32_t character = first & (0x3F >> more);
  for (const char byte : text.substr(0, more)) {
    if ((byte & 0xC0) != 0x80) return kReplacementCharacter;
    character = character << 6 | (byte & 0x3F);
  }
  const char32_t least = more == 1 ? 0x80 : more == 2 ? 0x800 : 0x10000;
  const bool is_surrogate = character >= 0xD800 && character < 0xE000;
  if (character < least || character > 0x10FFFF || is_surrogate) return kReplacementCharacter;
  text.remove_prefix(more);
  return character;
}

}  // namespace pinhole
