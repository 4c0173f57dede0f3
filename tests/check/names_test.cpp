#include <doctest/doctest.h>

#include "check/project.hpp"

// Which golden is whose: orphans, renames, --only, --shard and parts of a whole run.
namespace pinhole::test {
namespace {

std::string colored(const std::string& color) {
  return cube(R"("color": ")" + color + '"');
}

struct NestedProject : Project {
  NestedProject() {
    write("s/a.json", colored("red"));
    write("s/x/a.json", colored("green"));
    write("s/x/y/b.json", colored("blue"));
    check("--update");
  }
};

}  // namespace

TEST_CASE("an orphan fails, and is in every report") {
  const NestedProject project;
  const Outcome failed = run(
      project,
      "rm s/x/y/b.json; pinhole check s --golden g --report r.html --junit r.xml --markdown r.md");
  CHECK(failed.status == 1);
  CHECK(contains(failed.out, "orphan    x/y/b: g/x/y/b.png"));
  for (const char* report : {"r.html", "r.xml", "r.md"})
    CHECK(contains(read_text(project / report), "x/y/b"));
  CHECK(contains(project.check("--json").out, R"("orphan")"));
  CHECK(project.check("--update").status == 1);

  const Outcome allowed = project.check("--allow-orphans");
  CHECK(allowed.status == 0);
  CHECK(contains(allowed.out, "1 orphan"));
  CHECK(project.check("--only a").status == 0);
  CHECK(project.accept(failed).status == 0);
  CHECK(project.files("g") == "a.png x/a.png\n");
}

TEST_CASE("a rename is told as one, and an update moves the golden") {
  const Project project;
  project.write("s/duck.obj", kTriangle);
  project.write("s/spin.json", kSpin);
  project.check("--update --size 32x24");
  const Outcome failed =
      run(project, R"(mkdir s/birds; mv s/duck.obj s/birds/goose.obj; mv s/spin.json s/turn.json
    pinhole check s --golden g --size 32x24)");
  CHECK(failed.status == 1);
  CHECK(contains(failed.out, "birds/goose.obj: renamed from duck.obj"));
  CHECK(contains(failed.out, "\n5 renamed\n"));
  CHECK(project.accept(failed).status == 0);
  CHECK(contains(project.files("g"), "birds/goose.obj.png spin.0000.png"));
  CHECK(project.accept(failed, "to accept all: ").status == 0);
  CHECK(project.check("--size 32x24").out == "5 same\n");
}

TEST_CASE("the command that accepts a failure accepts no other") {
  const NestedProject project;
  project.write("s/a.json", colored("gold"));
  project.write("s/x/a.json", colored("navy"));
  project.write("s/x/[it's] *.json", colored("teal"));
  for (const std::string totals : {"1 same, 2 different, 1 missing",
                                   "2 same, 1 different, 1 missing", "3 same, 1 different"}) {
    const Outcome failed = project.check();
    CHECK(contains(failed.out, totals));
    CHECK(project.accept(failed).status == 0);
  }
  CHECK(project.check().out == "4 same\n");
}

TEST_CASE("--only takes names, globs, folders and paths, and refuses one that matches nothing") {
  const NestedProject project;
  for (const std::string glob : {"a", "x/a", "b", "s/x/a.json", "x/y/", "x/a.png", "'*b'"}) {
    CHECK_MESSAGE(project.check("--only " + glob).out == "1 same\n", glob);
  }
  CHECK(project.check("--only x").out == "2 same\n");
  CHECK(project.check("--only a --only x/y/b").out == "2 same\n");
  CHECK(contains(project.check("--only a --only c").err, "no input or golden is named 'c'"));
}

TEST_CASE("shards check each input once, and the first answers for orphans") {
  const NestedProject project;
  CHECK(project.check("--shard 1/2").out == "2 same\n");
  run(project, "cp g/a.png g/gone.png");
  CHECK(contains(project.check("--shard 1/2").out, "2 same, 1 orphan"));
  CHECK(project.check("--shard 2/2").out == "1 same\n");
  CHECK(project.check("--shard 9/9").status == 0);
}

TEST_CASE("a part of the inputs has the goldens of the whole run") {
  const NestedProject project;
  const std::string untouched = read_text(project / "g/a.png");
  project.write("s/x/a.json", colored("gold"));
  project.write("s/x/y/b.json", colored("navy"));
  project.write("s/x/new.json", colored("teal"));
  for (const std::string input : {"s/x/a.json", "s/x/y/", "\"$PWD/s/x/new.json\""}) {
    CHECK(
        contains(run(project, "pinhole check --golden g --update " + input).out, "\n1 updated\n"));
  }
  CHECK(run(project, "cd s/x; pinhole check a.json --golden ../../g").out == "1 same\n");
  CHECK(project.files("g") == "a.png x/a.png x/new.png x/y/b.png\n");
  CHECK(read_text(project / "g/a.png") == untouched);
  CHECK(project.check().out == "4 same\n");

  // It answers only for its own part of the goldens.
  CHECK(run(project, "rm s/x/new.json; cp g/a.png g/gone.png; pinhole check s/x --golden g --prune")
            .status == 0);
  CHECK(project.files("g") == "a.png gone.png x/a.png x/y/b.png\n");
  CHECK(run(project, "pinhole check s/x --golden g/x --prune").out == "2 same\n");
}

TEST_CASE("files that were given one by one keep their plain names") {
  const NestedProject project;
  const std::string command = "pinhole check s/a.json s/x/y/b.json --golden flat ";
  run(project, command + "--update");
  CHECK(project.files("flat") == "a.png b.png\n");
  CHECK(run(project, command).out == "2 same\n");
}

TEST_CASE("an update is refused if the golden could be another input's") {
  const Project project;
  project.write("s/a.json", colored("red"));
  project.check("--update");
  const std::string before = read_text(project / "g/a.png");
  project.write("s/x/a.json", colored("green"));
  CHECK(contains(run(project, "pinhole check s/x/a.json --golden g --update").err,
                 "could be the golden of"));
  CHECK(read_text(project / "g/a.png") == before);
}

TEST_CASE("--prune removes only the goldens of what is gone") {
  const Project project;
  project.write("s/spin.json", kSpin);
  project.write("s/skipped.JSON", cube());
  project.write("s/gone/a.json", colored("green"));
  project.write("g/notes.txt", "");
  project.write("elsewhere/mine.png", "");
  CHECK(project.check("--update --frames 3,9,30").status == 0);
  run(project, "rm -r s/gone; ln -s ../elsewhere g/link");

  const std::string options = "--frames 3 --duration 2 --exclude 'skip*' --update ";
  const Outcome failed = project.check(options);
  CHECK(
      contains(failed.out, "orphan    spin.0030: g/spin.0030.png: the animation ends at frame 19"));
  CHECK(contains(project.check(options + "--prune").out, "2 removed"));
  CHECK(project.files("g") == "notes.txt skipped.png spin.0003.png spin.0009.png\n");
  CHECK(project.files("elsewhere") == "mine.png\n");
  CHECK(run(project, "pinhole check s/spin.json --golden g --prune").status == 2);
  CHECK(run(project, "pinhole check s --golden . --prune").status == 2);
}

TEST_CASE("an animation that gets another length ends up with four goldens") {
  const Project project;
  project.write("s/spin.json", kSpin);
  project.check("--update");
  CHECK(project.accept(project.check("--duration 3")).status == 0);
  CHECK(project.check("--duration 3").out == "4 same\n");

  project.write("s/a.json", cube());
  CHECK(
      project.accept(run(project, "rm s/spin.json; pinhole check s --golden g --update")).status ==
      0);
  CHECK(project.files("g") == "a.png\n");
}

TEST_CASE("other PNGs are no orphans where the goldens lie beside the scenes") {
  const Project project;
  project.write("s/a.json", cube());
  CHECK(
      run(project, "pinhole render s/a.json -o s/picture.png; pinhole check s --golden s --update")
          .status == 0);
  project.write("s/b.json", colored("green"));
  CHECK(contains(run(project, "rm s/a.json; pinhole check s --golden s").out,
                 "1 missing, 1 orphan\n"));
}

TEST_CASE("a texture is neither updated nor pruned as a golden") {
  const Project project;
  run(project, "mkdir g; cp \"$SOURCE/tests/reference/f.gpu1.png\" g/a.png; cp g/a.png g/wood.png");
  const std::string before = read_text(project / "g/a.png");
  project.write("s/a.json", cube(R"("texture": "../g/a.png")"));
  project.write("s/b.json", cube(R"("texture": "../g/wood.png")"));
  CHECK(project.check("--update --prune").status == 2);
  CHECK(read_text(project / "g/a.png") == before);
  CHECK(project.files("g") == "a.png b.png wood.png\n");
}

TEST_CASE("--prune keeps the goldens of scenes behind a link that leads nowhere") {
  const TemporaryFolder folder;
  const Outcome outcome = run(folder, R"(set -e
    mkdir -p s/far s/gone
    for place in s s/far s/gone; do cp "$SOURCE/scenes/f.json" $place; done
    pinhole check s --golden g --update
    rm -r s/far s/gone
    ln -s not-mounted s/far
    pinhole check s --golden g --prune)");
  CHECK(outcome.status == 0);
  CHECK(std::filesystem::exists(folder / "g/far/f.png"));
  CHECK(!std::filesystem::exists(folder / "g/gone/f.png"));
}

}  // namespace pinhole::test
