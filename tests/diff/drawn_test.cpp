#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>

#include "pinhole/image_io.hpp"
#include "support/program.hpp"

// `pinhole diff` on models and scenes.
namespace pinhole::test {
namespace {

/// A tetrahedron, moved along x.
std::string tetrahedron(double x = 0, std::string_view last_face = "f 2 3 4\n") {
  return fmt::format("v {0} 0 0\nv {1} 0 0\nv {0} 1 0\nv {0} 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\n{2}",
                     x, x + 1, last_face);
}

Outcome diff(const TemporaryFolder& folder, const std::string& arguments) {
  return run(folder, "pinhole diff --size 48x36 " + arguments);
}

}  // namespace

TEST_CASE("two models are compared from every side, with the same cameras") {
  const TemporaryFolder folder;
  folder.write("a.obj", tetrahedron());
  folder.write("copy.obj", "# Saved again\n" + tetrahedron());
  folder.write("moved.obj", tetrahedron(0.5));
  folder.write("open.obj", tetrahedron(0, ""));
  CHECK(diff(folder, "a.obj copy.obj").out == "same\n");
  const Outcome open = diff(folder, "a.obj open.obj");
  CHECK(open.status == 1);
  CHECK_MESSAGE(contains(open.out, "1 fewer triangle"), open.out);
  folder.write("nudged.obj", tetrahedron(0.0001));
  CHECK(diff(folder, "a.obj nudged.obj --max-ratio .1").status == 1);
  CHECK(diff(folder, "a.obj nudged.obj --max-ratio .1 --bounds-tolerance .001").status == 0);
  // Each framed for itself, these two would look alike.
  for (const std::string views : {"", " --views front"}) {
    CHECK(diff(folder, "a.obj moved.obj -o d.png" + views).status == 1);
    CHECK(std::ranges::count(load_image(folder / "d.png").pixels(), Rgba8{255, 0, 0, 255}) > 50);
  }
}

TEST_CASE("two scenes are compared in every frame and variant") {
  const TemporaryFolder folder;
  const auto scene = [&](const char* name, std::string_view lift, std::string_view more) {
    folder.write(
        name,
        fmt::format(
            R"({{"params": {{"k": 0}}, "camera": {{"eye": [0, 0, 5]}}, "objects": [{{"mesh": "cube",
      "transform": [{{"translate": ["t", "{}", 0]}}]}}]{}}})",
            lift, more));
  };
  constexpr std::string_view kShort = R"(, "animation": {"duration": 1, "fps": 8})";
  scene("a.json", "0", kShort);
  scene("blip.json", "max(0, 1 - abs(frame - 5))", kShort);
  CHECK(diff(folder, "a.json a.json").status == 0);
  CHECK(contains(diff(folder, "a.json blip.json").out, "frame 5 differs"));

  scene("endless.json", "0", "");
  scene("late.json", "max(0, t - 1)", "");
  CHECK(diff(folder, "endless.json late.json --fps 2").status == 1);

  scene("one.json", "k", R"(, "variants": {"up": {"k": 1}, "old": {"k": 2}})");
  scene("two.json", "k / 2", R"(, "variants": {"up": {"k": 1}})");
  const std::string out = diff(folder, "one.json two.json --fps 1").out;
  CHECK_MESSAGE(contains(out, "variant 'old' is gone; up: frames 0–"), out);
}

TEST_CASE("folders of models and scenes are compared, and none is ever replaced") {
  const TemporaryFolder folder;
  folder.write("a/part.obj", tetrahedron());
  folder.write("b/part.obj", tetrahedron(1));
  folder.write("b/new.obj", tetrahedron(2));
  folder.write("a/scene.json", R"({"objects": [{"mesh": "cube"}]})");
  folder.write("b/scene.json", R"({"object": []})");
  for (const std::string side : {"a", "b"}) folder.write(side + "/lid.step", "ISO-10303-21;");
  const Outcome outcome = diff(folder, "a b --update");
  CHECK(outcome.status == 2);
  CHECK_MESSAGE(outcome.out.ends_with("1 different, 1 missing, 2 errors\n"), outcome.out);
  CHECK_FALSE(contains(outcome.out, "to accept"));
  CHECK(read_text(folder / "a/part.obj") == tetrahedron());
  CHECK(contains(diff(folder, "a/part.obj b/part.obj --update").err, "only images"));
  CHECK(contains(diff(folder, "a/part.obj a/scene.json").err, "different kinds"));
}

TEST_CASE("diff serves as a git difftool" * needs_program("git")) {
  const TemporaryFolder folder;
  folder.write("my part.obj", tetrahedron());
  folder.write("gone.obj", tetrahedron(3));
  folder.write("next", tetrahedron(0, ""));
  const Outcome outcome =
      run(folder, R"(set -e; git init -q; git add *.obj; mv next 'my part.obj'; rm gone.obj
    git config difftool.pinhole.cmd 'pinhole diff "$LOCAL" "$REMOTE" --size 48x36 --report "out/diff/$MERGED.html"'
    git difftool --tool pinhole --no-prompt)");
  INFO(outcome.out, outcome.err);
  CHECK(outcome.status == 0);
  CHECK(contains(outcome.out, "missing: only in"));
  CHECK(contains(read_text(folder / "out/diff/my part.obj.html"), "1 fewer triangle"));
}

}  // namespace pinhole::test
