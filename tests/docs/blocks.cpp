#include "docs/blocks.hpp"

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>

#include "support/program.hpp"

namespace pinhole::test {
namespace fs = std::filesystem;

std::string place_of(const Page& page, const CodeBlock& block) {
  return fmt::format("{}:{}", page.path.string(), block.line);
}

void for_each_block(const fs::path& root, std::string_view language,
                    const std::function<void(const std::string&)>& check) {
  int count = 0;
  for (const Page& page : read_manual(root)) {
    for (const CodeBlock& block : page.blocks) {
      if (block.language != language) continue;
      INFO(place_of(page, block));
      check(block.text);
      ++count;
    }
  }
  CHECK(count > 0);
}

void check_commands(const fs::path& root) {
  int count = 0;
  for (const Page& page : read_manual(root)) {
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
    fs::copy(root / "scenes", folder / "scenes", fs::copy_options::recursive);
    const Outcome outcome = run(folder, script);
    CHECK_MESSAGE(outcome.status == 0, page.path.string(), "\n", outcome.err);
    ++count;
  }
  CHECK(count > 0);
}

void check_scenes(const fs::path& root) {
  const TemporaryFolder folder;
  fs::copy(root / "scenes", folder / "scenes", fs::copy_options::recursive);
  for_each_block(root, "json", [&](const std::string& scene) {
    folder.write("example.json", scene);
    const Outcome outcome = run(folder, "pinhole render example.json --strict");
    CHECK_MESSAGE(outcome.status == 0, outcome.err);
  });
}

}  // namespace pinhole::test
