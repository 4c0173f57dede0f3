#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "docs/page.hpp"
#include "support/program.hpp"

namespace pinhole::test {
namespace fs = std::filesystem;
namespace {

std::string place_of(const Page& page, const CodeBlock& block) {
  return fmt::format("{}:{}", page.path.string(), block.line);
}

/// Calls `check` with the text of each block in that language, of which there must be some.
template <class Check>
void for_each_block(std::string_view language, const Check& check) {
  int count = 0;
  for (const Page& page : read_manual()) {
    for (const CodeBlock& block : page.blocks) {
      if (block.language != language) continue;
      INFO(place_of(page, block));
      check(block.text);
      ++count;
    }
  }
  CHECK(count > 0);
}

void copy_scenes(const TemporaryFolder& folder) {
  fs::copy(source_path("scenes"), folder / "scenes", fs::copy_options::recursive);
}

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
  for (const Page& page : read_manual()) {
    for (const CodeBlock& block : page.blocks) {
      CHECK_MESSAGE(known.contains(block.language), place_of(page, block));
    }
  }
}

TEST_CASE("the sh blocks of each page run, in order, in one shell") {
  for (const Page& page : read_manual()) {
    // Each block starts on the line that it has in the page, so a failure can name it.
    std::string script = "set -euo pipefail; trap 'echo failed at line $LINENO >&2' ERR\n";
    bool has_commands = false;
    for (const CodeBlock& block : page.blocks) {
      if (block.language != "sh") continue;
      while (std::ranges::count(script, '\n') < block.line) script += '\n';
      script += block.text;
      has_commands = true;
    }
    if (!has_commands) continue;
    const TemporaryFolder folder;
    copy_scenes(folder);
    const Outcome outcome = run(folder, script);
    CHECK_MESSAGE(outcome.status == 0, page.path.string(), "\n", outcome.err);
  }
}

TEST_CASE("each json block is a scene that renders without a warning") {
  const TemporaryFolder folder;
  copy_scenes(folder);
  for_each_block("json", [&](const std::string& scene) {
    folder.write("example.json", scene);
    const Outcome outcome = run(folder, "pinhole render example.json --strict");
    CHECK_MESSAGE(outcome.status == 0, outcome.err);
  });
}

TEST_CASE("each CI recipe passes, and on a change fails and leaves the files that it names") {
  for_each_block("yaml", [](const std::string& recipe) {
    const std::size_t start = recipe.find("pinhole check");
    REQUIRE(start != std::string::npos);
    const std::string command = recipe.substr(start, recipe.find('\n', start) - start);
    const TemporaryFolder folder;
    fs::create_directory(folder / "scenes");
    folder.write("scenes/a.json", R"({"objects": [{"mesh": "cube"}]})");
    CHECK(run(folder, command + " --update").status == 0);
    CHECK(run(folder, command).status == 0);
    run(folder, "rm -r out");
    folder.write("scenes/a.json", R"({"objects": [{"mesh": "cube", "color": "red"}]})");
    CHECK(run(folder, command).status == 1);
    CHECK(fs::exists(folder / "out/check/a.diff.png"));
    std::istringstream words(recipe);
    for (std::string word; words >> word;) {
      if (word.starts_with("out/")) CHECK_MESSAGE(fs::exists(folder / word), word);
    }
  });
}

TEST_CASE("cpp and cmake blocks come from the example project, which scripts/test-install builds") {
  std::string sources;
  for (const auto& entry : fs::directory_iterator(source_path("examples/library"))) {
    if (entry.is_regular_file()) sources += without_indents(read_text(entry.path()));
  }
  for (const char* language : {"cpp", "cmake"}) {
    for_each_block(language, [&](const std::string& code) {
      CHECK(contains(sources, without_indents(code)));
    });
  }
}

TEST_CASE("console blocks, which build or install pinhole, name scripts and folders that exist") {
  for_each_block("console", [](const std::string& commands) {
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
  for (const Page& page : read_manual()) {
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
