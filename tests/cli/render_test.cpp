#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "pinhole/image_io.hpp"
#include "support/program.hpp"

namespace pinhole::test {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kCube = R"({"size": [64, 48], "objects": [{"mesh": "cube"}]})";
constexpr std::string_view kBoxModel =
    "v 0 0 0\nv 2 0 0\nv 0 1 0\nv 2 1 0\nv 0 0 1\nv 2 0 1\nv 0 1 1\nv 2 1 1\n"
    "f 5 6 8 7\nf 2 1 3 4\nf 6 2 4 8\nf 1 5 7 3\nf 7 8 4 3\nf 1 2 6 5\n";

using Names = std::set<std::string>;

Names files_below(const fs::path& folder) {
  Names names;
  if (!fs::exists(folder)) return names;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) names.insert(fs::relative(entry, folder).string());
  }
  return names;
}

/// The red levels that cover more than a fiftieth of an image.
std::set<int> main_levels(const Image& image) {
  std::array<std::size_t, 256> counts{};
  for (const Rgba8 pixel : image.pixels()) ++counts[pixel.r];
  std::set<int> levels;
  for (int level = 0; level < 256; ++level) {
    if (counts[level] > image.size().area() / 50) levels.insert(level);
  }
  return levels;
}

void check_refused(const TemporaryFolder& folder, const std::string& arguments,
                   std::string_view cause) {
  const Outcome outcome = run(folder, "pinhole " + arguments);
  CAPTURE(arguments);
  CHECK(outcome.status == 2);
  CHECK_MESSAGE(contains(outcome.err, cause), outcome.err);
}

}  // namespace

TEST_CASE("render writes out/<name>.png, a named file, or standard output") {
  const TemporaryFolder folder;
  const Outcome outcome = run(folder, R"(set -e; pinhole render $SOURCE/scenes/f.json
    pinhole render - -o - < $SOURCE/scenes/f.json > piped.png
    pinhole render $SOURCE/scenes/f.json -q -o 'a b/f.png' -D angle=0 -D x=10 --scale 2 --background transparent)");
  CHECK(outcome.status == 0);
  CHECK(outcome.out == "out/f.png\n");
  CHECK(outcome.err.empty());
  CHECK(load_image(folder / "out/f.png") == load_image(folder / "piped.png"));
  const Image large = load_image(folder / "a b/f.png");
  CHECK(large.size() == Size{800, 600});
  CHECK(large.at(20, 200) == Rgba8{0xc8, 0x46, 0x78, 255});
  CHECK(large.at(19, 200).a == 0);
  CHECK(large.at(20, 199).a == 0);
}

TEST_CASE("--frame and --time choose the moment") {
  const TemporaryFolder folder;
  REQUIRE(run(folder, R"(set -e; r() { pinhole render $SOURCE/scenes/f-origin.json "$@"; }
    r -o start.png; r --frame 15 -o frame.png; r --time 0.5 -o time.png; r --frame 5 --fps 10 -o slow.png)")
              .status == 0);
  CHECK(load_image(folder / "frame.png") == load_image(folder / "time.png"));
  CHECK(load_image(folder / "frame.png") == load_image(folder / "slow.png"));
  CHECK(load_image(folder / "frame.png") != load_image(folder / "start.png"));
}

TEST_CASE("a folder gives its scenes and its models that stand alone, and goes on past bad ones") {
  const TemporaryFolder folder;
  folder.write("in/a.json", kCube);
  folder.write("in/broken.json", "{");
  folder.write("in/package.json", R"({"name": "x"})");
  folder.write("in/._a.json", "junk");
  folder.write("in/deep/Сцена.JSON", R"({"objects": [{"children": [{"model": "../used.obj"}]}]})");
  folder.write("in/used.obj", kBoxModel);
  folder.write("in/free.OBJ", kBoxModel);
  folder.write("in/old/b.json", kCube);
  fs::create_directory_symlink("..", folder / "in/deep/loop");
  const Outcome outcome =
      run(folder, "pinhole render in -o thumbs --size 40x30 --exclude old --views top,iso");
  CHECK(outcome.status == 2);
  CHECK(contains(outcome.err, "error: in/broken.json: line 1, column 2"));
  CHECK(contains(outcome.err, "skipped in/package.json"));
  CHECK(files_below(folder / "thumbs") ==
        Names{"a.png", "deep/Сцена.png", "free.OBJ@iso.png", "free.OBJ@top.png"});
}

TEST_CASE("bad usage and clashing outputs are refused before anything is written") {
  const TemporaryFolder folder;
  folder.write("a/x.json", kCube);
  folder.write("b/X.json", kCube);
  folder.write("b/y.json", kCube);
  fs::create_directory(folder / "empty");
  check_refused(folder, "render a b", "a/x.json and b/X.json would share");
  check_refused(folder, "render b -o one.png", "name a folder");
  check_refused(folder, "render a -o x.gif", "cannot write this format");
  check_refused(folder, "render a -o b/y.json/x.png", "cannot write");
  check_refused(folder, "render empty", "found no scenes");
  check_refused(folder, "render absent.json", "absent.json: cannot read");
  check_refused(folder, "render $SOURCE/scenes/f.json -D angel=1", "did you mean 'angle'?");
  check_refused(folder, "render a --size 800", "--size: expected a width and a height");
  check_refused(folder, "render a --scale 1000", "each side must be from 1 to 16384");
  check_refused(folder, "render a --time 1 --frame 1", "not both");
  check_refused(folder, "render a --style wire", "for model files");
  check_refused(folder, "render a --clip Run", "no model with animations");
  CHECK(files_below(folder.path()) == Names{"a/x.json", "b/X.json", "b/y.json"});
}

TEST_CASE("an output never replaces a file that any input refers to") {
  const TemporaryFolder folder;
  const Image texture({2, 2}, Channels::rgb, {9, 8, 7, 255});
  save_image(texture, folder / "in/wood.png");
  fs::create_directory_symlink("in", folder / "link");
  folder.write("in/wood.json", kCube);
  folder.write("in/box.json", R"({"objects": [{"mesh": "cube", "texture": "wood.png"}]})");
  folder.write("in/m.mtl", "newmtl m\nmap_Kd wood.png\n");
  folder.write("in/m.obj",
               "mtllib m.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
  check_refused(folder, "render in/box.json -o link/wood.png", "will not replace");
  check_refused(folder, "render in/m.obj -o in/wood.png", "will not replace");
  check_refused(folder, "render in/wood.json in/box.json -o in", "will not replace");
  check_refused(folder, "render in/wood.json in/m.obj -o in", "will not replace");
  CHECK(load_image(folder / "in/wood.png") == texture);
}

TEST_CASE("an empty picture warns and says why, and --strict makes that an error") {
  const std::vector<std::pair<std::string, std::string_view>> cases{
      {R"("transform": [{"translate": [0, 0, 9]}])", "'box' is behind the camera"},
      {R"("transform": [{"translate": [0, 0, -99]}])", "beyond the far plane"},
      {R"("transform": [{"translate": [30, 0]}])", "to the right"},
      {R"("fill": false)", "no fill, stroke or points"},
      {R"("opacity": 0)", "fully transparent"},
      {R"("cull": "back", "transform": [{"scale": 20}])", "culled"}};
  const TemporaryFolder folder;
  for (const auto& entry : cases) {
    folder.write("s.json",
                 R"({"size": [32, 32], "camera": {"eye": [0, 0, 5], "target": [0, 0, 0], "far": 50},
                               "objects": [{"name": "box", "mesh": "cube", )" +
                     entry.first + "}]}");
    const Outcome outcome = run(folder, "pinhole render s.json");
    CHECK(outcome.status == 0);
    CHECK_MESSAGE(contains(outcome.err, entry.second), outcome.err);
  }
  check_refused(folder, "render s.json --strict -o strict.png", "s.json: nothing is visible");
  CHECK(!fs::exists(folder / "strict.png"));
  CHECK(run(folder, "pinhole render s.json --quiet").err.empty());
}

TEST_CASE("a model is lit so that three faces differ, or drawn in ink") {
  const TemporaryFolder folder;
  folder.write("box.obj", kBoxModel);
  REQUIRE(run(folder, R"(set -e; r() { pinhole render box.obj --size 160x120 --strict "$@"; }
    r -o solid.png --style plain; for view in iso front; do r -o v@$view.png --views $view --orthographic --style plain; done
    r -o technical.png --style technical --background gray; r -o wire.png --style wire --background black)")
              .status == 0);
  for (const char* name : {"solid.png", "v@iso.png"}) {
    const std::set<int> levels = main_levels(load_image(folder / name));
    REQUIRE(levels.size() == 4);
    CHECK(std::ranges::adjacent_find(levels, [](int a, int b) { return b - a < 15; }) ==
          levels.end());
  }
  const Image front = load_image(folder / "v@front.png");
  CHECK(front.at(7, 60).r == 255);
  CHECK(front.at(8, 60) == front.at(151, 60));
  CHECK(front.at(8, 60).r < 200);
  const std::set<int> technical = main_levels(load_image(folder / "technical.png"));
  CHECK(technical == std::set{0, 128, 255});
  CHECK(std::ranges::count(load_image(folder / "wire.png").pixels(), Rgba8{255, 255, 255, 255}) >
        100);
}

TEST_CASE("--watch renders again after a save, and outlives a broken one") {
  const TemporaryFolder folder;
  folder.write("s.json", kCube);
  folder.write("next.json", R"({"size": [20, 10], "objects": [{"model": "later.obj"}]})");
  folder.write("box.obj", kBoxModel);
  const Outcome outcome =
      run(folder, R"sh(pinhole render s.json --watch 2> log & trap "kill $!" EXIT
    round() { for _ in $(seq 1000); do [ "$(grep -c watching log)" -ge $1 ] && return; sleep 0.02; done; exit 1; }
    round 1; mv next.json s.json; round 2; mv box.obj later.obj; round 3)sh");
  CHECK(outcome.status == 0);
  CHECK(contains(read_text(folder / "log"), "later.obj: cannot read"));
  CHECK(load_image(folder / "out/s.png").size() == Size{20, 10});
}

TEST_CASE("inspect --pixel says what won and what lost, and agrees with the image") {
  const TemporaryFolder folder;
  folder.write("s.json", R"({"size": [8, 8], "samples": 1, "camera": {"type": "pixels"},
    "meshes": {"m": {"positions": [[0, 0], [8, 0], [0, 8]], "faces": [[0, 1, 2]]}},
    "objects": [{"name": "under", "mesh": "m", "color": "red"}, {"name": "over", "mesh": "m", "color": "blue"}]})");
  const std::string json = run(folder, "pinhole inspect s.json --pixel 1,2 --json").out;
  CHECK(json.starts_with(
      R"({"pixel":[1,2],"color":[0,0,255,255],"samples":[{"position":[1.5,2.5],"won":[{"object":"over",)"
      R"("copy":0,"id":2,"triangle":0,"vertices":[0,1,2],"barycentrics":[0.5,0.1875,0.3125],)"));
  CHECK(contains(json, R"("lost":[{"object":"under")"));
  CHECK(run(folder, "pinhole inspect s.json --pixel 7,7").out ==
        "pixel 7 7, color 255 255 255 255\nsample at 7.5 7.5\n  won   the background\n");
  check_refused(folder, "inspect s.json --pixel 8,0", "--pixel");

  const std::string scene = " $SOURCE/scenes/still-life.json --scale 0.05 --samples 4 ";
  run(folder, "pinhole render -o a.png" + scene);
  const Image image = load_image(folder / "a.png");
  for (int x = 4; x < 32; x += 5) {
    const Rgba8 color = image.at(x, 12);
    CHECK(run(folder, fmt::format("pinhole inspect {} --pixel {},12", scene, x))
              .out.starts_with(
                  fmt::format("pixel {} 12, color {} {} {} 255\n", x, color.r, color.g, color.b)));
  }
}

TEST_CASE("inspect follows a vertex to its pixel") {
  const TemporaryFolder folder;
  const Outcome cube =
      run(folder, "pinhole inspect $SOURCE/scenes/cube.json --object cube --vertex 7 --json");
  CHECK(contains(cube.out, R"("vertices":8,"triangles":12)"));
  CHECK(contains(cube.out,
                 R"("model":[0.5,0.5,0.5],"world":[0.5,0.5,2.0],"view":[0.5,0.5,2.0],)"
                 R"("clip":[0.5,0.5,1.99,2.0],"ndc":[0.25,0.25,0.995],"screen":[375.0,225.0])"));
  const Outcome letter = run(
      folder, "pinhole inspect $SOURCE/scenes/f.json --vertex 1 -D angle=90 -D size=2 | tr -s ' '");
  CHECK(contains(letter.out, "determinant 8\n"));
  CHECK(contains(letter.out, "screen 150 300\n"));
  check_refused(folder, "inspect $SOURCE/scenes/cube.json --vertex 8", "has 8 vertices");
  check_refused(folder, "inspect $SOURCE/scenes/cube.json --object cub", "did you mean 'cube'?");
  CHECK(contains(run(folder, "pinhole schema").out, "json-schema.org"));
}

}  // namespace pinhole::test
