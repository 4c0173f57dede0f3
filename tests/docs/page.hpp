#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace pinhole::test {

struct CodeBlock {
  int line = 0;  ///< Of the opening fence.
  std::string language;
  std::string text;
};

/// What the tests need of a Markdown file.
struct Page {
  std::filesystem::path path;
  std::vector<CodeBlock> blocks;
  std::vector<std::string> links;  ///< The targets of links and images, HTML ones included.
  std::set<std::string> anchors;   ///< Of the headings, as GitHub spells them.
};

Page read_page(const std::filesystem::path& path);

/// The Markdown files at a project's root and in its docs/.
std::vector<Page> read_manual(const std::filesystem::path& root);

}  // namespace pinhole::test
