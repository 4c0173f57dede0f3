#include <doctest/doctest.h>
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "io/images/indexed_png.hpp"
#include "io/png_parts.hpp"
#include "pinhole/diff.hpp"
#include "support/program.hpp"

// `pinhole diff` on more than still PNGs, and accepting what it finds.
namespace pinhole::test {
namespace fs = std::filesystem;
namespace {

/// A grey image with one pixel of another grey.
void save(const fs::path& path, std::uint8_t spot = 100) {
  Image image({20, 10}, Channels::rgb, {100, 100, 100, 255});
  image.at(3, 4) = {spot, spot, spot, 255};
  save_image(image, path);
}

/// Such as "a.png same, b.png different, ".
std::string statuses(const TemporaryFolder& folder, const std::string& arguments) {
  std::string list;
  for (const auto& entry :
       nlohmann::json::parse(run(folder, "pinhole diff --json " + arguments).out)) {
    list += fmt::format("{} {}, ", entry["name"].get<std::string>(),
                        entry["status"].get<std::string>());
  }
  return list;
}

void check_says(const TemporaryFolder& folder, const std::string& arguments, int status,
                std::string_view words) {
  const Outcome outcome = run(folder, "pinhole diff " + arguments);
  INFO(arguments, ":\n", outcome.out, outcome.err);
  CHECK(outcome.status == status);
  CHECK(contains(outcome.out + outcome.err, words));
}

void save_grey_with(const fs::path& path, const PngChunk& chunk) {
  write_file(path, png_of({{"IHDR", header(1, 1, 8, 0)}, chunk, {"IDAT", zlib({0, 9})}}));
}

}  // namespace

TEST_CASE(
    "diff compares images of every format in a folder, and refuses those that it cannot read") {
  const TemporaryFolder folder;
  for (const std::string name : {"x.JPG", "x.webp", "x.bmp", "x.tga"}) {
    save(folder / "a" / name);
    save(folder / "b" / name, 255);
  }
  save(folder / "a/x.bmp.png");
  save(folder / "b/x.bmp.png", 0);
  for (const std::string side : {"a", "b"}) {
    folder.write(side + "/y.gif", "GIF89a");
    folder.write(side + "/notes.txt", side);
    folder.write(side + "/log.json", "{\n{");
  }
  CHECK(statuses(folder, "a b -o d") ==
        "x.JPG different, x.bmp different, x.bmp.png different, x.tga different, x.webp different, "
        "y.gif error, ");
  CHECK(run(folder, "LC_ALL=C ls d").out ==
        "x.JPG.png\nx.bmp.png\nx.bmp.png.png\nx.tga.png\nx.webp.png\n");
  check_says(folder, "a b", 2, "y.gif: not a PNG, JPEG");
  check_says(folder, "a b --exclude '*.gif'", 1, "not compared: 2 files");
  check_says(folder, "a/x.webp a/x.tga", 0, "same");
}

TEST_CASE("--only and --exclude choose by name, on both sides") {
  const TemporaryFolder folder;
  for (const std::string name : {"x.png", "sub/x.png", "sub/y.png"}) {
    save(folder / "a" / name);
    save(folder / "b" / name);
  }
  CHECK(statuses(folder, "a b --only x.png") == "x.png same, ");
  CHECK(statuses(folder, "a b --only sub/ --exclude y.png") == "sub/x.png same, ");
  CHECK(statuses(folder, "a b --only '*y.png' --only ./x.png") == "sub/y.png same, x.png same, ");
  CHECK(statuses(folder, "a b --exclude a/sub") == "x.png same, ");
  check_says(folder, "a b --only x.png --only z.png", 2, "no name matches 'z.png'");
  check_says(folder, "a b --exclude '*'", 2, "no images");
}

TEST_CASE("each failure's command accepts that change and no other") {
  const TemporaryFolder folder;
  for (const std::string name : {"x.png", "sub/x.png", "-[x]*'.png", "gone.png"}) {
    save(folder / "a" / name);
  }
  for (const std::string name : {"x.png", "sub/x.png", "-[x]*'.png", "new/y.jpg"}) {
    save(folder / "b" / name, 0);
  }
  for (std::size_t failures = 5; failures > 0; --failures) {
    std::vector<std::string> commands;
    for (const auto& entry :
         nlohmann::json::parse(run(folder, "pinhole diff a b --json --tolerance 1").out)) {
      if (entry.contains("accept")) commands.push_back(entry["accept"]);
    }
    REQUIRE(commands.size() == failures);
    CHECK_MESSAGE(run(folder, commands.back()).status == 0, commands.back());
  }
  CHECK(run(folder, "pinhole diff a b && diff -r a b").status == 0);
}

TEST_CASE("--update replaces what fails with what can be read, and removes nothing") {
  const TemporaryFolder folder;
  for (const char* name : {"a/near.png", "a/far.png", "a/cut.png", "a/old.png", "b/mended.png"}) {
    save(folder / name);
  }
  save(folder / "b/near.png", 101);
  save(folder / "b/far.png", 0);
  folder.write("b/cut.png", "\x89PNG");
  folder.write("a/mended.png", "");
  const std::string before = read_text(folder / "a/old.png");
  check_says(folder, "a b --update --tolerance 1", 2, "1 same, 2 updated, 1 missing, 1 error");
  for (const char* name : {"a/near.png", "a/cut.png", "a/old.png", "a/mended.png"}) {
    CHECK_MESSAGE(read_text(folder / name) == before, name);
  }
  CHECK(read_text(folder / "a/far.png") == read_text(folder / "b/far.png"));

  check_says(folder, "fresh a --update", 0, "5 updated");
  check_says(folder, "a/inner a --update", 2, "lies in the other");
  check_says(folder, "a/old.png b/far.png --update --ignore 0,0,99,99", 2, "whole image");
  check_says(folder, "a/old.png absent.png --update", 2, "absent.png");
  CHECK(read_text(folder / "a/old.png") == before);
  folder.write("notes.txt", "mine");
  check_says(folder, "notes.txt b/far.png --update", 2, "image's name");
  check_says(folder, "new.jpg b/far.png --update", 2, "without loss");
  check_says(folder, "new.webp b/far.png --update --flip-y", 0, "updated");
  CHECK(load_image(folder / "new.webp").at(3, 5).r == 0);
  check_says(folder, "new.webp b/far.png --flip-y", 0, "same");
}

TEST_CASE("a file that only changed its name is pointed out") {
  const TemporaryFolder folder;
  save(folder / "a/old.png");
  save(folder / "b/new.png");
  check_says(folder, "a b --markdown m.md", 1, "new.png: renamed from old.png");
  CHECK(contains(read_text(folder / "m.md"), "renamed to new.png"));
}

TEST_CASE("--list gives the values of the files, at 16 bits if either has them") {
  const TemporaryFolder folder;
  save(folder / "a.png");
  save(folder / "b.png", 7);
  check_says(folder, "a.png b.png --list 5", 1, "\n  3,4: 100 100 100 255 -> 7 7 7 255\n");
  write_file(folder / "deep.png",
             encode_grey16_png({20, 10}, std::vector<std::uint16_t>(200, 25701)));
  const auto json =
      nlohmann::json::parse(run(folder, "pinhole diff a.png deep.png --list 2 --json").out);
  REQUIRE(json["pixels"].size() == 2);
  CHECK(json["pixels"][1].dump() ==
        R"({"actual":[25701,25701,25701,65535],"golden":[25700,25700,25700,65535],"x":1,"y":0})");
}

TEST_CASE("another colour profile or orientation is a difference, whatever the tolerance") {
  const TemporaryFolder folder;
  save_grey_with(folder / "plain.png", {"tEXt", Bytes{'a', 0}});
  save_grey_with(folder / "srgb.png", {"sRGB", Bytes{0}});
  save_grey_with(folder / "linear.png", {"gAMA", numbers({100000})});
  save_grey_with(folder / "turned.png",
                 {"eXIf", numbers({0x4d4d002a, 8, 0x10112, 0x30000, 0x10006, 0})});
  check_says(folder, "plain.png srgb.png", 0, "same");
  check_says(folder, "plain.png linear.png --tolerance 254", 1,
             "profile changed from sRGB to gamma 1");
  check_says(folder, "plain.png linear.png --ignore-profile", 0, "same");
  check_says(folder, "plain.png turned.png", 1, "from upright to turned right");
}

TEST_CASE("every frame of an APNG counts, and its timing") {
  const TemporaryFolder folder;
  folder.write("s.json",
               R"json({"size": [24, 24], "animation": {"duration": 1, "fps": 8}, "params": {"k": 0},
    "camera": {"type": "pixels"}, "objects": [{"mesh": "cube", "transform":
    [{"translate": ["8 + frame + k * max(0, 2 - abs(frame - 3))", 8, 0]}, {"scale": 6}]}]})json");
  const Outcome made = run(folder, R"(set -e; a() { pinhole animate s.json -q "$@"; }
    a -o a.apng; a -o b.apng -D k=3
    a -o short.apng --duration .5; a -o slow.apng --fps 4 --duration 2)");
  REQUIRE_MESSAGE(made.status == 0, made.err);
  check_says(folder, "a.apng a.apng", 0, "same");
  check_says(folder, "a.apng b.apng", 1, "frames 2–4 differ; frame 2: ");
  check_says(folder, "a.apng short.apng", 1, "4 frames in place of 8");
  check_says(folder, "a.apng slow.apng", 1, "frame 0 lasts 250 ms, not 125");
}

TEST_CASE("pinhole.toml sets diff's options by name") {
  const TemporaryFolder folder;
  for (const std::string name : {"gpu.png", "exact.png"}) {
    save(folder / "a" / name);
    save(folder / "b" / name, 102);
  }
  folder.write("pinhole.toml", "[[rule]]\nmatch = \"a/gpu*\"\ntolerance = 2\n");
  CHECK(statuses(folder, "a b") == "exact.png different, gpu.png same, ");
  CHECK(statuses(folder, "a b --no-config") == "exact.png different, gpu.png different, ");
}

TEST_CASE("the library does what the command does") {
  const TemporaryFolder folder;
  save(folder / "a/x.png");
  save(folder / "b/x.png", 0);
  const Report report = diff_paths(
      {.golden = folder / "a", .actual = folder / "b", .reports = {.html = folder / "r.html"}});
  REQUIRE(report.findings.size() == 1);
  CHECK(report.findings[0].verdict == Verdict::different);
  CHECK(read_text(folder / "r.html") == html_report(report));
}

#ifndef PINHOLE_SANITIZE  // AddressSanitizer reserves terabytes.
TEST_CASE("a whole file that does not fit in memory is not called corrupt") {
  const TemporaryFolder folder;
  save(folder / "a.jpg");
  // The header claims 8000x8000 pixels, progressive. The image fits, and the decoder's own do not.
  std::string jpeg = read_text(folder / "a.jpg");
  const std::size_t frame = jpeg.find("\xff\xc0");
  jpeg.replace(frame + 1, 1, "\xc2").replace(frame + 5, 4, "\x1f\x40\x1f\x40");
  folder.write("a.jpg", jpeg);
  folder.write("s.json", R"({"objects": [{"mesh": "cube", "texture": "a.jpg"}]})");
  for (const std::string command : {"diff /dev/null a.jpg", "render s.json"}) {
    const Outcome outcome =
        run(folder, "ulimit -d $((350 << 10)); pinhole " + command + " --threads 1");
    CHECK(outcome.status == 2);
    CHECK_MESSAGE(contains(outcome.err, "memory"), outcome.err);
  }
}
#endif

}  // namespace pinhole::test
