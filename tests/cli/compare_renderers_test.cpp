#include <doctest/doctest.h>

#include <algorithm>

#include "pinhole/image_io.hpp"
#include "support/program.hpp"

namespace pinhole::test {
namespace {

// It covers all of row 4 and a quarter of rows 3 and 5, which holds no pixel centre.
constexpr std::string_view kLine = R"({
  "size": [10, 8], "samples": 1, "camera": {"type": "pixels"},
  "objects": [{"mesh": {"positions": [[0, 4.5], [10, 4.5]], "lines": [[0, 1]]},
               "color": "#00ff00", "stroke": {"width": 1.5}}]})";

TEST_CASE("compare: shows both pictures and prints their figures") {
  const TemporaryFolder folder;
  folder.write("line.json", kLine);
  const Outcome outcome = run(folder, "pinhole compare line.json");
  CHECK(outcome.status == 0);
  CHECK(outcome.out ==
        "out/line.compare.png\n"
        "inked pixels: 10 by the pipeline, 30 by the canvas, 30 by either\n"
        "differing pixels: 20\n"
        "difference over the inked pixels: mean 42.7, largest 64 levels of 255\n");
  const Image sheet = load_image(folder / "out/line.compare.png");
  CHECK(std::ranges::count(sheet.pixels(), Rgba8{0, 255, 0, 255}) == 20);
  CHECK(std::ranges::count(sheet.pixels(), Rgba8{191, 255, 191, 255}) == 20);

  CHECK(run(folder, "pinhole compare line.json -o - | cmp - out/line.compare.png").status == 0);
}

TEST_CASE("compare: draws the edges of a filled mesh that has no stroke") {
  const TemporaryFolder folder;
  CHECK(run(folder, "pinhole compare $SOURCE/scenes/pyramid.json --strict").status == 0);
}

TEST_CASE("compare: says what it cannot do") {
  const TemporaryFolder folder;
  folder.write("line.json", kLine);
  folder.write("empty.json", R"({"objects": []})");
  const Outcome huge = run(folder, "pinhole compare line.json --size 9000x9000");
  CHECK(huge.status == 2);
  CHECK(contains(huge.err, "do not fit one image"));
  const Outcome empty = run(folder, "pinhole compare empty.json --strict");
  CHECK(empty.status == 2);
  CHECK(contains(empty.err, "neither renderer shows"));
  CHECK(!std::filesystem::exists(folder / "out"));
}

}  // namespace
}  // namespace pinhole::test
