#include <doctest/doctest.h>

#include "animate/studio.hpp"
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

TEST_CASE("options are read in each usual spelling, and inputs as they are typed") {
  const Studio studio;
  studio.sh("pinhole render spin.json -o a.png -D speed=-3 --time -0.5 --size 20x10");
  for (const std::string words :
       {"-qob.png -Dspeed=-3 --time=-.5 --size=20X10 -- spin.json",
        "--define 'speed = 1 - 2 * 2' spin.json -qo b.png --time -0.5 --size 20x10"}) {
    studio.sh("pinhole render " + words + "; cmp a.png b.png; rm b.png");
  }
  CHECK(studio.sh(R"(mkdir old '[old]' '[a,b]'; cp spin.json old/x.json; cp spin.json '[old]/y.json'
    cp spin.json '[a,b]/z.json'; cp spin.json ./-h.json; pinhole render '[old]'; pinhole render '[a,b]'
    pinhole render -- -h.json)") == "out/y.png\nout/z.png\nout/-h.png\n");
  studio.refuses("pinhole render", "INPUT is required");
  studio.refuses("pinhole render spin.json --size", "WxH is missing");
  studio.refuses("pinhole render spin.json --quiet=no", "takes no value");
  studio.refuses("pinhole animate spin.json spin.json", "one argument too many");
  studio.refuses("pinhole render spin.json -D speed=1 -D speed=2",
                 "'speed' is given more than once");
  studio.refuses("pinhole render spin.json -D speed=fast", "fast");
  studio.refuses("pinhole render spin.json --frame 12 --strict", "has frames 0..11");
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
