#include <doctest/doctest.h>

#include <algorithm>

#include "animate/studio.hpp"
#include "pinhole/pinhole.hpp"

namespace pinhole::test {
namespace {

constexpr std::string_view kTriangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n";

}  // namespace

TEST_CASE("shards of a folder take its inputs in turn, each with all its views") {
  const Studio studio;
  for (const std::string name : {"a", "b", "c"}) studio.write("in/" + name + ".obj", kTriangle);
  studio.sh(
      "for k in 1 2; do pinhole render in --size 8x8 --views front,iso --shard $k/2 -o $k; done");
  CHECK(studio.files("1") == "a.obj@front.png a.obj@iso.png c.obj@front.png c.obj@iso.png");
  CHECK(studio.files("2") == "b.obj@front.png b.obj@iso.png");
  CHECK(studio.sh("pinhole render in --shard 4/4").empty());
  studio.refuses("pinhole render in --shard 1/3 -o one.png", "name a folder");
}

TEST_CASE("a scene's variants are more images, and -D wins over them") {
  const Studio studio;
  studio.write(
      "in/a.json",
      R"({"size": [24, 24], "params": {"x": 1, "y": 1}, "variants": {"wide": {"x": 3, "y": 2}},
    "objects": [{"mesh": "cube", "transform": [{"scale": ["x", "y", 1]}]}]})");
  studio.write("in/b.json", R"({"extends": "a.json", "background": "red"})");
  CHECK(studio.sh("pinhole render in | sort | xargs") ==
        "out/a.png out/a@wide.png out/b.png out/b@wide.png\n");
  studio.sh(R"(pinhole render in/a.json -D x=3 -D y=2 -o - | cmp - out/a@wide.png
    pinhole render - -D y=1 -o one.png < in/a.json
    pinhole render in/a.json -D x=3 -o - | cmp - one@wide.png)");
}

TEST_CASE("a scene's files include those of its panels and of the scene that it extends") {
  const Studio studio;
  studio.write("in/m.obj", kTriangle);
  studio.sh("pinhole render spin.json -o in/t.png");
  studio.write("base.json", R"({"size": [16, 8], "animation": {"duration": 0.1}, "panels": [
    {"rect": [0, 0, 8, 8], "objects": [{"model": "in/m.obj", "texture": "in/t.png"}]}]})");
  studio.write("in/s.json", R"({"extends": "../base.json"})");
  CHECK(studio.sh("pinhole render in") == "out/s.png\n");
  studio.refuses("pinhole render in/s.json -o in/t.png", "will not replace");
  studio.write("in/t.json", R"({"objects": [{"mesh": "cube"}]})");
  studio.refuses("pinhole render in -o in", "will not replace");
  CHECK(studio.sh(R"(again() { pinhole animate in/s.json --resume 2>/dev/null | cut -d' ' -f2; }
    again; again; echo >> base.json; again; echo >> in/m.obj; again)") == "3\n0\n3\n3\n");
  studio.sh(R"sh(pinhole render in/s.json -o watched.png --watch 2> log & trap "kill $!" EXIT
    round() { for _ in $(seq 1000); do [ "$(grep -c watching log)" -ge $1 ] && return; sleep 0.02; done; exit 1; }
    round 1; sed -i s/16/20/ base.json; round 2)sh");
  CHECK(load_image(studio / "watched.png").width() == 20);
}

TEST_CASE("render writes SVG and WebP, crops and magnifies") {
  const Studio studio;
  studio.sh(R"(r() { pinhole render spin.json "$@"; }
    r -o a.png; r -o a.webp; r -o a.svg; r --crop 10,5,8,6 -o crop.png; r --crop 10,5,8,6 --magnify 12 -o large.png)");
  const Scene scene = load_scene(studio / "spin.json");
  const Image whole = load_image(studio / "a.png");
  CHECK(std::ranges::equal(load_image(studio / "a.webp").pixels(), whole.pixels()));
  CHECK(read_text(studio / "a.svg") == render_svg(scene));
  CHECK(std::ranges::equal(load_image(studio / "crop.png").row(3), whole.row(8).subspan(10, 8)));
  CHECK(load_image(studio / "large.png") == render_magnified(scene, {12, Crop{10, 5, 8, 6}}));
  studio.refuses("pinhole render spin.json --magnify 2 -o b.svg", "cannot write SVG");
  studio.refuses("pinhole render spin.json --crop 1,2,3", "x,y,width,height");
}

TEST_CASE("a folder search names the 3D files that it cannot read") {
  const Studio studio;
  for (const std::string name : {"in/a.STEP", "in/b.blend", "in/notes.txt"}) {
    studio.write(name, "x");
  }
  studio.write("in/c.obj", kTriangle);
  const Outcome outcome = run(studio, "pinhole render in --size 8x8");
  CHECK(outcome.status == 0);
  CHECK(contains(outcome.err, "warning: skipped in/a.STEP"));
  CHECK(contains(outcome.err, "warning: skipped in/b.blend"));
  CHECK(!contains(outcome.err, "notes"));
  studio.sh("pinhole render in --size 8x8 --strict --exclude '*.STEP' --exclude '*.blend'");
  CHECK(contains(run(studio, "pinhole render in/a.STEP").err, "STEP files are not read"));
}

TEST_CASE("a model reads from the folder that it was found in, and from those of --allow") {
  const Studio studio;
  studio.write("in/parts/m.obj", "mtllib m.mtl\nusemtl m\n" + std::string(kTriangle));
  studio.write("in/parts/m.mtl", "newmtl m\nmap_Kd ../maps/t.png\n");
  studio.write("in/parts/s.json", R"({"objects": [{"model": "m.obj"}]})");
  studio.sh("pinhole render spin.json -o in/maps/t.png");
  for (const std::string input : {"in/parts/m.obj", "in/parts/s.json", "in/parts"}) {
    studio.refuses("pinhole render " + input, "--allow");
    studio.sh("pinhole render --size 8x8 --strict --allow in/maps " + input);
  }
  studio.sh("pinhole render --size 8x8 --strict in");
  studio.refuses("pinhole render in --allow absent", "not a folder");
}

TEST_CASE("the library's calls give the program's files, and report through callbacks") {
  const Studio studio;
  const std::filesystem::path model =
      studio.write("in/m.obj", std::string(kTriangle) + "v 2 2 0\nl 2 4\n");
  studio.write("in/bad.json", "{");
  run(studio,
      "pinhole render in --size 40x30 --azimuth 10 -o program; pinhole animate spin.json -o "
      "program.apng");

  Inputs inputs{.paths = {studio / "in"}, .options = {.size = Size{40, 30}}};
  set_option(inputs.options, "--azimuth", "10");
  CHECK(render(load_view(model, inputs.options)) == load_image(studio / "program/m.obj.png"));

  std::vector<std::string> heard;
  RunOptions options{.threads = 1};
  options.callbacks.on_error = [&](const std::string& /*message*/) { heard.emplace_back("error"); };
  options.callbacks.on_written = [&](const std::filesystem::path& file) {
    heard.push_back(file.filename());
  };
  const RenderResult result =
      render_files(find_jobs(inputs), {.output = studio / "library"}, options);
  CHECK(heard == std::vector<std::string>{"error", "m.obj.png"});
  CHECK(result.errors.size() == 1);

  const Job spin = find_one_job({.paths = {studio / "spin.json"}});
  CHECK(Animator(spin, {.output = studio / "library.apng"}).write().written == 12);
  studio.sh("diff -r program library; cmp program.apng library.apng");
  options.callbacks.should_stop = [] { return true; };
  CHECK_THROWS_AS(Animator(spin, {.output = studio / "f/a.apng"}, options).write(), Error);
  CHECK(studio.files("f").empty());
}

}  // namespace pinhole::test
