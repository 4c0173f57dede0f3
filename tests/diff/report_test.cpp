#include "pinhole/report.hpp"

#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "diff/escaping.hpp"
#include "support/program.hpp"
#include "support/random.hpp"

namespace pinhole::test {
namespace {

Report every_kind() {
  return {
      "pinhole check",
      {{.name = "fine", .verdict = Verdict::same},
       {.name = "lid.stl",
        .verdict = Verdict::different,
        .message = "9 pixels changed",
        .changes = {"312 fewer triangles"},
        .accept = {"pinhole", "--only", "my lid"}},
       {.name = "bird.glb",
        .verdict = Verdict::renamed,
        .renamed_from = "duck.glb",
        .accept = {"mv"}},
       {.name = "gone.obj", .verdict = Verdict::orphan},
       {.name = "kept.obj", .verdict = Verdict::orphan, .allowed = true, .accept = {"needless"}}},
      {"pinhole", "--update"}};
}

}  // namespace

TEST_CASE("every report has the words, the command, the renames and the orphans") {
  const Report report = every_kind();
  for (const std::string& text : {text_report(report), json_report(report), junit_report(report),
                                  markdown_report(report), html_report(report)}) {
    INFO(text.substr(0, 60));
    for (const char* part : {"312 fewer triangles", "9 pixels changed", "renamed from duck.glb",
                             "gone.obj", "kept.obj", "orphan"}) {
      CHECK_MESSAGE(contains(text, part), part);
    }
    CHECK((contains(text, "pinhole --only 'my lid'") ||
           contains(text, "pinhole --only &#39;my lid&#39;")));
    CHECK_FALSE(contains(text, "needless"));
  }
  CHECK(text_report(report).ends_with(
      "to accept all: pinhole --update\n1 same, 1 different, 1 renamed, 2 orphans\n"));
  CHECK(markdown_report(report).starts_with(
      "### pinhole check failed: 1 different, 1 renamed, 2 orphans, 1 same\n"));
  CHECK(contains(junit_report(report), R"(tests="5" failures="3" errors="0" skipped="1")"));
  const auto json = nlohmann::json::parse(json_report(report));
  CHECK(json[1]["changes"].dump() == R"(["312 fewer triangles"])");
  CHECK(json[2]["status"] == "renamed");
  CHECK(json[4]["allowed"] == true);
}

TEST_CASE("an orphan fails unless it is allowed or was removed") {
  CHECK(Report{"", {{.verdict = Verdict::orphan}}}.failed());
  CHECK_FALSE(Report{"", {{.verdict = Verdict::orphan, .allowed = true}}}.failed());
  const Report pruned{"", {{.name = "a", .verdict = Verdict::orphan, .updated = true}}};
  CHECK_FALSE(pruned.failed());
  CHECK(text_report(pruned) == "removed   a\n1 removed\n");
}

TEST_CASE("Markdown keeps names as text, and fits in a comment") {
  Report report{"t",
                {{.name = "a`b\n# c",
                  .verdict = Verdict::different,
                  .message = "<img> [x](y)",
                  .accept = {"echo", "```"}}}};
  CHECK(
      markdown_report(report).ends_with("- **different** `` a`b\uFFFD# c ``: \\<img\\> \\[x\\](y)\n"
                                        "  ````sh\n  echo '```'\n  ````\n"));
  report.findings.resize(5000, Finding(report.findings.front()));
  const std::string text = markdown_report(report);
  CHECK(text.size() < 65536);
  CHECK(text.ends_with(" more\n"));
}

TEST_CASE("a shell gets back any words from a command's line") {
  Random random(1);
  std::vector<std::string> words{"printf", "%s\\0", "",     "é",  "$(x) `y` *",
                                 "it's",   "~",     "a\n1", "=ls"};
  while (words.size() < 300) {
    std::string& word = words.emplace_back(random.integer(1, 6), ' ');
    for (char& byte : word) {
      byte = static_cast<char>(random.integer(1, words.size() % 2 == 0 ? 126 : 255));
    }
  }
  std::string expected;
  for (const std::string& word : std::span(words).subspan(2)) expected += word + '\0';
  const std::string line = shell_line(words);
  CHECK(printable(line) == line);
  const TemporaryFolder folder;
  folder.write("line", line);
  CHECK(run(folder, "bash line").out == expected);
}

}  // namespace pinhole::test
