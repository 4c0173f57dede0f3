#include <doctest/doctest.h>

#include "check/project.hpp"

namespace pinhole::test {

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
  CHECK(project.check("--strict --quiet").status == 2);
  CHECK(contains(project.check("--update").out, "1 updated"));
  CHECK(project.check("--strict").status == 0);

  project.write("s/a.json", cube(R"("color": "red", "transform": [{"scale": 2.02}])"));
  CHECK(contains(project.check("--edges --bounds-tolerance 0.004").out, "1% larger"));
  CHECK(project.check("--edges --bounds-tolerance 0.006").status == 0);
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

TEST_CASE(
    "an animation stores four frames or those asked for, and all that are stored are checked") {
  const Project project;
  project.write("s/spin.json", kSpin);
  project.check("--update");
  CHECK(project.files("g") == "spin.0000.png spin.0016.png spin.0022.png spin.0038.png\n");
  CHECK(run(project, "pinhole render s --frame 22 && pinhole diff out/spin.png g/spin.0022.png")
            .status == 0);
  CHECK(contains(project.check("--frames 0..25:16,16,7").out, "4 same, 1 missing"));
  project.check("--frames 7 --update");
  CHECK(project.check().out == "5 same\n");
  CHECK(contains(run(project, "cp g/spin.0016.png g/spin.0007.png; pinhole check s --golden g").out,
                 "different spin.0007"));
  for (const std::string list : {"5..2", "1,,2", "0..9:0", "-1", "1:2"}) {
    CHECK(contains(project.check("--frames=" + list).err, "--frames"));
  }
  project.write("s/spin.0016.json", cube());
  CHECK(contains(project.check("--update").err, "would share the golden spin.0016.png"));
}

TEST_CASE("a change in a frame that has no golden is shown, and accepted by its command") {
  const Project project;
  project.write("s/spin.json", kSpin);
  project.check("--update");
  const Outcome failed =
      run(project, R"(sed -i 's/20 \* t/& + max(0, 9 - 900 * abs(frame - 5))/' s/spin.json
    pinhole check s --golden g)");
  CHECK(contains(failed.out, "frame 5 changed"));
  CHECK(run(project,
            "pinhole render s --frame 5 && pinhole diff out/spin.png out/check/spin.actual.png")
            .status == 0);
  CHECK(project.accept(failed).status == 0);
  CHECK(project.check().out == "4 same\n");
  CHECK(project.files("out/check") == "\n");
}

TEST_CASE("the cube's goldens notice a reversed spin") {
  const Project project;
  const Outcome outcome = run(project, R"(mkdir s g; cp "$SOURCE"/tests/golden/examples/cube.* g
    sed 's/-90 \* t/90 * t/' "$SOURCE/scenes/cube.json" >s/cube.json
    pinhole check s --golden g)");
  CHECK(contains(outcome.out, "different cube: frames 1–29, 31–59"));
  CHECK(contains(outcome.out, "1 same, 4 different"));
}

TEST_CASE("a scene that moves without a duration is checked over a span that is stated") {
  const Project project;
  project.write("s/a.json", cube(R"("transform": [{"rotate_y": "20 * t"}])"));
  project.check("--update");
  const Outcome outcome = project.check("--strict");
  CHECK(outcome.out == "4 same\n");
  CHECK(contains(outcome.err, "its first 4 seconds are checked"));
}

TEST_CASE("a model stays checked when a scene begins to use it") {
  const Project project;
  project.write("s/part.obj", kTriangle);
  project.check("--update --size 32x24");
  project.write("s/a.json", R"({"objects": [{"model": "part.obj"}]})");
  CHECK(contains(project.check("--update --size 32x24").out, "1 same, 1 updated"));
}

TEST_CASE("--views is refused for scenes alone, and what it leaves out is told") {
  const Project project;
  project.write("s/a.json", cube());
  CHECK(project.check("--views top").status == 2);
  project.write("s/part.obj", kTriangle);
  CHECK(contains(project.check("--update --views front,iso --size 32x24").err,
                 "not applied to 1 scene"));
  const Outcome outcome = project.check("--views front --size 32x24 --prune");
  CHECK(outcome.out == "2 same\n");
  CHECK(
      contains(outcome.err, "not compared: 1 golden of other --views, such as g/part.obj@iso.png"));
}

TEST_CASE("rules in pinhole.toml give inputs their own tolerances and frames") {
  const Project project;
  project.write("pinhole.toml", R"([check]
    inputs = ["s"]
    golden = "g"
    [[rule]]
    match = "s/loose.json"
    bounds-tolerance = 0.6
    [[rule]]
    match = "s/spin.json"
    frames = "3")");
  project.write("s/spin.json", kSpin);
  for (const std::string keys :
       {R"("color": "red")", R"("color": "red", "transform": [{"scale": 2}])"}) {
    project.write("s/loose.json", cube(keys));
    project.write("s/strict.json", cube(keys));
    if (!std::filesystem::exists(project / "g")) run(project, "pinhole check --update");
  }
  CHECK(project.files("g") == "loose.png spin.0003.png strict.png\n");
  const Outcome failed = run(project, "pinhole check");
  CHECK(contains(failed.out, "2 same, 1 different"));
  CHECK(contains(failed.out, "to accept: pinhole check --only strict --update\n"));
}

}  // namespace pinhole::test
