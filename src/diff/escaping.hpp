#pragma once

#include <span>
#include <string>
#include <string_view>

// File names are any bytes. These keep them text, wherever a report puts them.
namespace pinhole {

/// Valid UTF-8 on one line: control characters and stray bytes become U+FFFD.
std::string printable(std::string_view text);

/// For an XML or HTML element or quoted attribute.
std::string markup_text(std::string_view text);

/// For the part of a link after the #.
std::string percent_encoded(std::string_view text);

/// For running text in Markdown.
std::string markdown_text(std::string_view text);
/// The backticks that can enclose `code`: more than it has in a row, and at least `fewest`.
std::string markdown_fence(std::string_view code, std::size_t fewest);

/// One printable line, from which a shell gets exactly these words.
std::string shell_line(std::span<const std::string> words);

}  // namespace pinhole
