#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace pinhole {

constexpr bool is_digit(char letter) {
  return letter >= '0' && letter <= '9';
}

/// Text in quotes for a message: cut short if long, and with control characters replaced.
std::string in_quotes(std::string_view text);

/// Lowers ASCII letters only, whatever the locale.
std::string lower_case(std::string_view text);

/// `extension` is in lower case, with its dot; the path's may be in any.
bool has_extension(std::string_view path, std::string_view extension);

/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

/// "1 frame", "2 frames"
std::string counted(std::uint64_t count, std::string_view noun);

}  // namespace pinhole
