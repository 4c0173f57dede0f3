#include <doctest/doctest.h>

#include "check/project.hpp"

// pinhole 0.1.0 wrote from-0.1/goldens, with `check inputs --golden goldens --size 32x24 --update`.
namespace pinhole::test {
namespace {

struct OlderProject : Project {
  OlderProject() {
    run(*this,
        R"(old=$SOURCE/tests/check/from-0.1; cp -r "$old/inputs" s; cp -r "$old/goldens" g)");
  }
};

}  // namespace

TEST_CASE("0.1's goldens of still scenes pass as they are") {
  const OlderProject project;
  const std::string before =
      read_text(project / "g/framed.png") + read_text(project / "g/fixed.png");
  for (const std::string options : {"--strict", "--update"}) {
    const Outcome outcome = project.check("--only framed --only fixed " + options);
    CHECK(outcome.out == "2 same\n");
    CHECK(outcome.err.empty());
  }
  CHECK(read_text(project / "g/framed.png") + read_text(project / "g/fixed.png") == before);

  project.write("s/framed.json", cube(R"("color": "red", "transform": [{"scale": 2}])"));
  CHECK(contains(project.check("--only framed").out, "2 times larger"));
}

TEST_CASE("0.1's goldens of models and animations fail, and say how to renew them") {
  const OlderProject project;
  for (const std::string name : {"corner.obj", "slide.gltf", "spin", "drift"}) {
    const Outcome outcome = project.check("--size 32x24 --only " + name);
    INFO(outcome.out, outcome.err);
    CHECK(outcome.status == 1);
    CHECK(contains(outcome.out, "from pinhole 0.1"));
    CHECK(contains(outcome.out, "renew it with --update"));
    CHECK(project.accept(outcome).status == 0);
  }
  CHECK(project.check("--size 32x24 --strict").out == "12 same\n");
  CHECK(project.files("g") ==
        "corner.obj.png drift.0000.png drift.0048.png drift.0067.png drift.0115.png fixed.png "
        "framed.png slide.gltf.png spin.0000.png spin.0016.png spin.0022.png spin.0038.png\n");
}

}  // namespace pinhole::test
