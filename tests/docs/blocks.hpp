#pragma once

#include <functional>
#include <string_view>

#include "docs/page.hpp"

// Running the code blocks of a manual. `root` is the folder that holds its docs/ and scenes/.
namespace pinhole::test {

std::string place_of(const Page& page, const CodeBlock& block);

/// Calls `check` with the text of each block in that language, of which there must be some.
void for_each_block(const std::filesystem::path& root, std::string_view language,
                    const std::function<void(const std::string&)>& check);

/// The sh blocks of each page must run, in order, in one shell.
void check_commands(const std::filesystem::path& root);

/// Each json block must be a scene that renders without a warning.
void check_scenes(const std::filesystem::path& root);

}  // namespace pinhole::test
