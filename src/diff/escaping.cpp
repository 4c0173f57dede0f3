#include "diff/escaping.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace pinhole {
namespace {

constexpr std::string_view kReplacement = "\uFFFD";

/// The bytes in the first character; 0 if it is a control character, is not UTF-8, or is one that
/// XML has no way to write.
std::size_t printable_length(std::string_view text) {
  const unsigned char lead = text.front();
  if (lead < 0x80) return lead >= ' ' && lead != 0x7f ? 1 : 0;
  const std::size_t length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
  if (lead < 0xc0 || lead > 0xf4 || text.size() < length) return 0;
  char32_t code = lead & 0x7f >> length;
  for (const char next : text.substr(1, length - 1)) {
    if ((next & 0xc0) != 0x80) return 0;
    code = code << 6 | (next & 0x3f);
  }
  constexpr std::array<char32_t, 5> kLeastOfLength{0, 0, 0xa0, 0x800, 0x10000};
  const bool is_surrogate = code >= 0xd800 && code < 0xe000;
  const bool is_valid = code >= kLeastOfLength[length] && code <= 0x10ffff && !is_surrogate;
  return is_valid && code != 0xfffe && code != 0xffff ? length : 0;
}

/// Spells each byte of `special` with `escape`, and each other that is not printable with `mend`.
template <class Escape, class Mend>
std::string respelt(std::string_view text, std::string_view special, Escape escape, Mend mend) {
  std::string out;
  while (!text.empty()) {
    const std::size_t length = printable_length(text);
    if (special.find(text.front()) != std::string_view::npos) {
      out += escape(text.front());
    } else if (length == 0) {
      out += mend(text.front());
    } else {
      out += text.substr(0, length);
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return out;
}

std::string_view replaced(char /*byte*/) {
  return kReplacement;
}

std::string after_backslash(char byte) {
  return {'\\', byte};
}

bool is_letter_digit_or(char byte, std::string_view others) {
  return is_digit(byte) || ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z') ||
         others.find(byte) != std::string_view::npos;
}

std::string shell_word(const std::string& word) {
  const auto is_plain = [](char byte) { return is_letter_digit_or(byte, "_-+=.,/:@%"); };
  if (!word.empty() && word.front() != '=' && std::ranges::all_of(word, is_plain)) return word;
  if (printable(word) == word) {
    const auto outside_quotes = [](char) { return R"('\'')"; };
    return fmt::format("'{}'", respelt(word, "'", outside_quotes, replaced));
  }
  const auto in_octal = [](unsigned char byte) { return fmt::format("\\{:03o}", byte); };
  return fmt::format("$'{}'", respelt(word, "'\\", after_backslash, in_octal));
}

}  // namespace

std::string printable(std::string_view text) {
  return respelt(text, "", replaced, replaced);
}

std::string markup_text(std::string_view text) {
  const auto as_number = [](char byte) { return fmt::format("&#{};", int{byte}); };
  return respelt(text, "<>&\"'\t\n\r", as_number, replaced);
}

std::string percent_encoded(std::string_view text) {
  std::string out;
  for (const char byte : text) {
    out += is_letter_digit_or(byte, "_-./@")
               ? std::string(1, byte)
               : fmt::format("%{:02X}", static_cast<unsigned char>(byte));
  }
  return out;
}

std::string markdown_text(std::string_view text) {
  return respelt(text, "\\`*_[]<>&|~#$!", after_backslash, replaced);
}

std::string markdown_fence(std::string_view code, std::size_t fewest) {
  std::string fence(fewest, '`');
  while (code.find(fence) != std::string_view::npos) fence += '`';
  return fence;
}

std::string shell_line(std::span<const std::string> words) {
  std::string line;
  for (const std::string& word : words) line.append(line.empty() ? "" : " ") += shell_word(word);
  return line;
}

}  // namespace pinhole
