#include "docs/page.hpp"

#include <algorithm>
#include <cctype>
#include <sstream>

#include "base/fail.hpp"
#include "support/paths.hpp"

namespace pinhole::test {
namespace fs = std::filesystem;
namespace {

std::string anchor_of(std::string_view heading) {
  std::string anchor;
  for (const unsigned char letter : heading.substr(heading.find(' ') + 1)) {
    if (letter == ' ' || letter == '-') anchor += '-';
    if (std::isalnum(letter) != 0 || letter == '_') anchor += std::tolower(letter);
  }
  return anchor;
}

std::string without_code_spans(std::string_view line) {
  std::string prose;
  bool in_code = false;
  for (const char letter : line) {
    in_code ^= letter == '`';
    if (!in_code) prose += letter;
  }
  return prose;
}

void add_links(const std::string& prose, std::vector<std::string>& links) {
  for (const std::string_view opening : {"](", "src=\"", "href=\""}) {
    for (std::size_t at = 0; (at = prose.find(opening, at)) != std::string::npos;) {
      at += opening.size();
      links.push_back(prose.substr(at, prose.find_first_of(")\" ", at) - at));
    }
  }
}

}  // namespace

Page read_page(const fs::path& path) {
  Page page{path};
  std::istringstream lines(read_text(path));
  bool in_block = false;
  std::size_t block_indent = 0;
  std::string line;
  for (int number = 1; std::getline(lines, line); ++number) {
    const std::size_t indent = std::min(line.find_first_not_of(' '), line.size());
    if (line.compare(indent, 3, "```") == 0) {
      in_block = !in_block;
      block_indent = indent;
      if (in_block) page.blocks.push_back({number, line.substr(indent + 3)});
    } else if (in_block) {
      page.blocks.back().text += line.substr(std::min(indent, block_indent)) + '\n';
    } else if (line.starts_with('#')) {
      page.anchors.insert(anchor_of(line));
    } else {
      add_links(without_code_spans(line), page.links);
    }
  }
  if (in_block) fail("{}:{}: the block is not closed", path.string(), page.blocks.back().line);
  return page;
}

std::vector<Page> read_manual(const fs::path& root) {
  std::vector<Page> pages;
  for (const char* folder : {".", "docs"}) {
    for (const fs::path& path : fs::directory_iterator(root / folder)) {
      if (path.extension() == ".md") pages.push_back(read_page(path));
    }
  }
  std::ranges::sort(pages, {}, &Page::path);
  return pages;
}

}  // namespace pinhole::test
