#include "base/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace pinhole {

std::string in_quotes(std::string_view text) {
  constexpr std::size_t kLongestShown = 120;
  std::size_t length = std::min(text.size(), kLongestShown);
  while (length > 0 && length < text.size() && (text[length] & 0xC0) == 0x80) --length;
  std::string shown(text.substr(0, length));
  std::ranges::replace_if(
      shown, [](unsigned char letter) { return letter < ' ' || letter == 0x7F; }, '?');
  return fmt::format("'{}{}'", shown, length < text.size() ? "..." : "");
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return lower;
}

bool has_extension(std::string_view path, std::string_view extension) {
  return lower_case(path).ends_with(extension);
}

std::string extension_of(const std::filesystem::path& path) {
  return lower_case(path.extension().string());
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace pinhole
