#include <doctest/doctest.h>

#include "pinhole/simd.hpp"
#include "support/program.hpp"

namespace pinhole::test {

TEST_CASE("info lists the usable instruction sets") {
  const Outcome outcome = run(TemporaryFolder(), "pinhole info --json");
  CHECK(outcome.status == 0);
  for (const Simd simd : usable_simd()) CHECK(contains(outcome.out, simd_name(simd)));
}

TEST_CASE("bad usage exits 2, help and version exit 0") {
  const TemporaryFolder folder;
  CHECK(run(folder, "pinhole").status == 2);
  CHECK(run(folder, "pinhole rendre").status == 2);
  CHECK(contains(run(folder, "pinhole info --jsn").err, "--jsn"));
  CHECK(run(folder, "pinhole --help").status == 0);
  CHECK(run(folder, "pinhole --version").out == "pinhole " PINHOLE_VERSION "\n");
}

TEST_CASE("a slip on the command line is named") {
  const TemporaryFolder folder;
  CHECK(contains(run(folder, "pinhole rendre a.json").err, "did you mean render?"));
  CHECK(contains(run(folder, "pinhole render a.json --sample 4").err, "did you mean --samples?"));
  CHECK(
      contains(run(folder, "pinhole render a --fps 1 --fps 2").err, "--fps: given more than once"));
  CHECK(contains(run(folder, "pinhole animate a.json --frames 3-5").err, "0..59"));
  CHECK(contains(run(folder, "pinhole render a.json --exclude a.json").err, "has no effect"));
}

TEST_CASE("a picture drawn wholly in the background's colour warns") {
  const TemporaryFolder folder;
  folder.write("a.json", R"({"size": [16, 16], "animation": {"duration": 0.1}, "objects": [
    {"mesh": "cube", "color": "white", "shading": "unlit", "transform": [{"rotate_y": "t"}]}]})");
  for (const std::string command : {"render", "animate", "check --golden g"}) {
    const std::string line = "pinhole " + command + " a.json --strict";
    CHECK(contains(run(folder, line).err, "the colour of the background"));
    CHECK(run(folder, line + " --background '#fffffe'").err.find("nothing") == std::string::npos);
  }
}

}  // namespace pinhole::test
