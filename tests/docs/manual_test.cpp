#include <doctest/doctest.h>

#include <algorithm>
#include <sstream>

#include "docs/blocks.hpp"
#include "support/program.hpp"

namespace pinhole::test {
namespace fs = std::filesystem;
namespace {

std::string without_indents(const std::string& text) {
  std::istringstream lines(text);
  std::string result;
  for (std::string line; std::getline(lines >> std::ws, line);) result += line + '\n';
  return result;
}

}  // namespace

TEST_CASE("every block of the manual is in a language that is tested, or known not to be") {
  const std::set<std::string> known{"sh",   "json", "cpp",  "cmake", "console",
                                    "text", "yaml", "toml", "python"};
  for (const Page& page : read_manual(source_path("."))) {
    for (const CodeBlock& block : page.blocks) {
      CHECK_MESSAGE(known.contains(block.language), place_of(page, block));
    }
  }
}

TEST_CASE("the sh blocks of each page run, in order, in one shell") {
  check_commands(source_path("."));
}

TEST_CASE("each json block is a scene that renders without a warning") {
  check_scenes(source_path("."));
}

TEST_CASE("yaml blocks come from the CI recipes") {
  const std::string recipes = read_text(source_path("examples/ci/github.yml")) +
                              read_text(source_path("examples/ci/gitlab.yml"));
  for_each_block(source_path("."), "yaml",
                 [&](const std::string& code) { CHECK(contains(recipes, code)); });
}

TEST_CASE("cpp and cmake blocks come from the example project, which scripts/test-install builds") {
  std::string sources;
  for (const auto& entry : fs::directory_iterator(source_path("examples/library"))) {
    if (entry.is_regular_file()) sources += without_indents(read_text(entry.path()));
  }
  for (const char* language : {"cpp", "cmake"}) {
    for_each_block(source_path("."), language, [&](const std::string& code) {
      CHECK(contains(sources, without_indents(code)));
    });
  }
}

TEST_CASE("console blocks, which build or install pinhole, name scripts and folders that exist") {
  for_each_block(source_path("."), "console", [](const std::string& commands) {
    std::istringstream words(commands);
    for (std::string word; words >> word;) {
      if (word.starts_with("./")) word.erase(0, 2);
      for (const char* folder : {"scripts/", "bench/", "tests/", "fuzz/", "examples/", ".ci/"}) {
        if (word.starts_with(folder)) CHECK_MESSAGE(fs::exists(source_path(word)), word);
      }
    }
  });
}

TEST_CASE("relative links and images lead to a file, and to a heading in it") {
  for (const Page& page : read_manual(source_path("."))) {
    for (const std::string& link : page.links) {
      if (contains(link, "://")) continue;
      INFO(page.path.string(), ": ", link);
      const std::size_t hash = link.find('#');
      const fs::path target =
          hash == 0 ? page.path : page.path.parent_path() / link.substr(0, hash);
      CHECK(fs::exists(target));
      if (hash != std::string::npos && target.extension() == ".md" && fs::exists(target)) {
        CHECK(read_page(target).anchors.contains(link.substr(hash + 1)));
      }
    }
  }
}

}  // namespace pinhole::test
