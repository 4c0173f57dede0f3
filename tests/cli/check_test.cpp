#include <doctest/doctest.h>

#include "support/program.hpp"

namespace pinhole::test {
namespace {

std::string cube(const std::string& keys = R"("color": "red")") {
  return R"({"size": [32, 24], "objects": [{"mesh": "cube", )" + keys + "}]}";
}

constexpr std::string_view kSpin = R"({"size": [32, 24], "animation": {"fps": 10, "duration": 4},
  "objects": [{"mesh": "cube", "transform": [{"rotate_y": "20 * t"}]}]})";
constexpr std::string_view kTriangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

struct Project : TemporaryFolder {
  Outcome check(const std::string& options = "") const {
    return run(*this, "pinhole check s --golden g " + options);
  }
  std::string files(const std::string& folder) const {
    return run(*this, "cd " + folder + " && find . -type f -printf '%P\\n' | LC_ALL=C sort | xargs")
        .out;
  }
};

}  // namespace

TEST_CASE("a golden is missing, updated, passed, failed and updated again") {
  const Project project;
  project.write("s/a.json", cube());
  project.write("s/sub/b.json", cube());
  CHECK(project.check().status == 1);
  CHECK(project.files("out/check") == "a.actual.png sub/b.actual.png\n");
  CHECK(project.check("--update").status == 0);
  CHECK(project.files("g") == "a.png sub/b.png\n");
  CHECK(project.check().out == "2 same\n");

  project.write("s/a.json", cube(R"("color": "#fc0000")"));
  const Outcome failed = project.check("--report r.html");
  CHECK(failed.status == 1);
  CHECK(contains(failed.out, "different a: "));
  CHECK(project.files("out/check") == "a.actual.png a.diff.png\n");
  CHECK(contains(read_text(project / "r.html"), "data:image/png;base64,iVBORw0KGgo"));

  const std::string before = read_text(project / "g/a.png");
  CHECK(project.check("--update --tolerance 3").out == "2 same\n");
  CHECK(read_text(project / "g/a.png") == before);
  CHECK(contains(project.check("--update").out, "1 same, 1 updated"));
  CHECK(project.check().status == 0);
  CHECK(project.files("out/check") == "\n");

  project.write("g/a.png", before.substr(0, 60));
  CHECK(project.check().status == 2);
}

TEST_CASE("a scene that is broken or blank keeps its golden") {
  const Project project;
  project.write("s/a.json", cube());
  project.check("--update");
  const std::string before = read_text(project / "g/a.png");
  for (const char* scene :
       {"{\"objects\": [", R"({"objects": [{"mesh": "cub"}]})", R"({"objects": []})"}) {
    project.write("s/a.json", scene);
    CHECK(project.check("--update --prune").status == 2);
    CHECK(read_text(project / "g/a.png") == before);
  }
  CHECK(run(project, "rm s/a.json; pinhole check s --golden g --prune").status == 2);
  CHECK(project.files("g") == "a.png\n");
}

TEST_CASE("animations are checked at four frames, or at those asked for") {
  const Project project;
  project.write("s/spin.json", kSpin);
  project.check("--update");
  CHECK(project.files("g") == "spin.0000.png spin.0010.png spin.0020.png spin.0030.png\n");
  CHECK(run(project, "pinhole render s --frame 20 && pinhole diff out/spin.png g/spin.0020.png")
            .status == 0);
  CHECK(contains(project.check("--frames 0..25:10,10,7").out, "3 same, 1 missing"));
  for (const std::string list : {"5..2", "1,,2", "0..9:0", "-1", "1:2"}) {
    CHECK(contains(project.check("--frames=" + list).err, "--frames"));
  }
  project.write("s/spin.0010.json", cube());
  CHECK(contains(project.check("--update").err, "would share the golden spin.0010.png"));
}

TEST_CASE("a move that automatic framing hides still fails") {
  const Project project;
  project.write("s/a.json", cube());
  project.check("--update");
  project.write("s/a.json", cube(R"("color": "red", "transform": [{"scale": 2}])"));
  const Outcome outcome = project.check("--tolerance 254");
  CHECK(outcome.status == 1);
  CHECK(contains(outcome.out, "the bounds changed"));
  CHECK(contains(run(project, "pinhole render s -o g/; pinhole check s --golden g").err,
                 "record no bounds"));
  CHECK(project.check("--update").status == 0);
  CHECK(project.check("--strict --quiet").status == 2);
}

TEST_CASE("prune removes only PNGs whose scene or model is gone") {
  const Project project;
  project.write("s/spin.json", kSpin);
  project.write("s/skipped.JSON", cube());
  project.write("s/part.obj", kTriangle);
  project.write("s/gone/a.json", cube());
  project.write("g/notes.txt", "");
  project.write("elsewhere/mine.png", "");
  CHECK(project.check("--update --views front,iso --frames 3").status == 0);
  run(project, "rm -r s/gone; ln -s ../elsewhere g/link");

  const std::string options = "--views front --exclude 'skip*' --update ";
  CHECK(contains(project.check(options).out, "orphan    g/gone/a.png"));
  const std::string before = project.files("g");
  CHECK(contains(project.check(options + "--prune").out, "removed   g/gone/a.png"));
  CHECK("gone/a.png " + project.files("g") == before);
  CHECK(project.files("elsewhere") == "mine.png\n");
  CHECK(run(project, "pinhole check s/spin.json --golden g --prune").status == 2);
  CHECK(run(project, "pinhole check s --golden . --prune").status == 2);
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

TEST_CASE("a scene that loses its objects fails, and other JSON is still skipped") {
  const Project project;
  project.write("s/a.json", cube());
  project.write("s/spin.json", kSpin);
  project.write("s/part.obj", kTriangle);
  project.write("s/part.obj.json", R"({"author": "me"})");
  project.write("s/package.json", "{}");
  CHECK(project.check("--update --size 32x24").status == 0);
  project.write("s/spin.json", "{}");
  CHECK(project.check("--size 32x24").status == 1);
  project.write("s/a.json", R"({"object": []})");
  CHECK(contains(project.check("--size 32x24").err, "did you mean 'objects'"));
}

TEST_CASE("prune is refused for a part of the scenes") {
  const Project project;
  project.write("s/a.json", cube());
  project.write("s/x/y/b.json", cube());
  project.check("--update");
  for (const std::string input : {"s/x", "s/x/y/"}) {
    CHECK(contains(run(project, "pinhole check --golden g --update --prune " + input).err,
                   "lie in g/x/"));
  }
  CHECK(run(project, "pinhole check s/x --golden g/x --prune").status == 0);
  CHECK(project.files("g") == "a.png x/y/b.png\n");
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
