#pragma once

#include <charconv>
#include <cstdint>
#include <string>
#include <string_view>

namespace pinhole {

/// Turns each escape such as %20 into its byte. A % without two hexadecimal digits stays.
inline std::string decode_percents(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char* const digits = text.data() + at + 1;
    std::uint8_t code = 0;
    const bool is_escape = text[at] == '%' && at + 2 < text.size() &&
                           std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2;
    plain += is_escape ? static_cast<char>(code) : text[at];
    at += is_escape ? 2 : 0;
  }
  return plain;
}

}  // namespace pinhole
