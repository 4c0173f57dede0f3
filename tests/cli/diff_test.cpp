#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "pinhole/image_io.hpp"
#include "support/program.hpp"

namespace pinhole::test {
namespace {

/// A grey image with one pixel of another grey.
void save(const std::filesystem::path& path, std::uint8_t spot = 100, Size size = {20, 10}) {
  Image image(size, Channels::rgb, {100, 100, 100, 255});
  image.at(3, 4) = {spot, spot, spot, 255};
  save_image(image, path);
}

void check_error(const TemporaryFolder& folder, const std::string& arguments, const char* cause) {
  const Outcome outcome = run(folder, "pinhole diff " + arguments);
  INFO(arguments, ": ", outcome.err);
  CHECK(outcome.status == 2);
  CHECK(contains(outcome.err, cause));
  CHECK_FALSE(contains(outcome.out, "same"));
}

}  // namespace

TEST_CASE("diff of two files") {
  const TemporaryFolder folder;
  save(folder / "a.png");
  save(folder / "b.png", 105);
  save(folder / "wide.png", 100, {21, 10});
  CHECK(run(folder, "pinhole diff a.png a.png").out == "same\n");
  CHECK(contains(run(folder, "pinhole diff a.png wide.png").out, "from 20x10 to 21x10"));

  const Outcome outcome = run(folder, "pinhole diff a.png b.png --json -o new/d.png");
  CHECK(outcome.status == 1);
  const auto json = nlohmann::json::parse(outcome.out);
  CHECK(json["status"] == "different");
  CHECK(json["differing_pixels"] == 1);
  CHECK(json["max_delta"] == 5);
  CHECK(json["psnr"].get<double>() == doctest::Approx(57.1617));
  CHECK(json["bounds"].dump() == R"({"height":1,"width":1,"x":3,"y":4})");
  CHECK(load_image(folder / "new/d.png").at(3, 4) == Rgba8{255, 0, 0, 255});

  for (const std::string option : {"--tolerance 5", "--perceptual .1", "--max-pixels 1",
                                   "--max-ratio 5e-3", "--ignore 0,0,1,1 --ignore '3, 4, 1, 1'"}) {
    CHECK_MESSAGE(run(folder, "pinhole diff a.png b.png " + option).status == 0, option);
  }
  CHECK(run(folder, "pinhole diff a.png b.png --edges --tolerance 4").status == 1);
}

TEST_CASE("diff never calls bad input the same") {
  const TemporaryFolder folder;
  save(folder / "a.png");
  const std::string good = read_text(folder / "a.png");
  folder.write("cut.png", good.substr(0, good.size() - 20));
  folder.write("bent.png", std::string(good).replace(50, 1, 1, ~good[50]));
  folder.write("text.png", "hello");
  folder.write("lfs.png", "version https://git-lfs.github.com/spec/v1\n");
  run(folder, "mkdir x y; ln -s a.png link.png");
  check_error(folder, "cut.png cut.png", "cut.png: truncated");
  check_error(folder, "a.png bent.png --tolerance 254", "bent.png: corrupt");
  check_error(folder, "text.png text.png --json", "not a PNG");
  check_error(folder, "lfs.png a.png", "git lfs pull");
  check_error(folder, "a.png absent.png", "absent.png");
  check_error(folder, "x y", "no images");
  check_error(folder, "x a.png", "not a folder");
  check_error(folder, "x y -o y/new", "lies in y");
  check_error(folder, "a.png a.png --tolerance abc", "--tolerance");
  check_error(folder, "a.png a.png --max-ratio 1", "below 1");
  check_error(folder, "a.png a.png --ignore 0,0,20,10", "whole image");
  check_error(folder, "a.png a.png --include-aa", "--perceptual");
  check_error(folder, "a.png a.png --report a.png", ".html");
  check_error(folder, "a.png a.png --markdown a.png", ".md");
  check_error(folder, "a.png a.png --markdown -", "not a stream");
  check_error(folder, "link.png link.png -o ./a.png", "a.png");
  CHECK(read_text(folder / "a.png") == good);
}

TEST_CASE("diff of folders goes on past a bad file and names each failure") {
  const TemporaryFolder folder;
  for (const char* name : {"a/same.png", "b/same.png", "a/sub/x.PNG", "a/old.png", "b/new.png"}) {
    save(folder / name);
  }
  save(folder / "b/sub/x.PNG", 0);
  folder.write("a/notes.txt", "");
  CHECK(run(folder, "pinhole diff a/ b -o d").status == 1);
  CHECK(run(folder, "find d -type f").out == "d/sub/x.PNG\n");

  folder.write("a/bad.png", "");
  save(folder / "b/bad.png");
  const Outcome outcome = run(folder, "pinhole diff a b --json --junit j.xml");
  CHECK(outcome.status == 2);
  std::string statuses;
  for (const auto& entry : nlohmann::json::parse(outcome.out)) {
    statuses += entry["name"].get<std::string>() + " " + entry["status"].get<std::string>() + ", ";
  }
  CHECK(statuses ==
        "bad.png error, new.png missing, old.png missing, same.png same, sub/x.PNG different, ");
  CHECK(contains(read_text(folder / "j.xml"), R"(tests="5" failures="3" errors="1")"));
}

TEST_CASE("diff of folders removes its own old difference images, and no other file") {
  const TemporaryFolder folder;
  for (const char* name : {"a/x.png", "a/y.png", "b/y.png", "a/z.png", "b/z.png", "d/y.png"}) {
    save(folder / name);
  }
  folder.write("d/z.png", "notes");
  save(folder / "b/x.png", 0);
  CHECK(run(folder, "pinhole diff a b -o d").status == 1);
  CHECK(run(folder, "ls d").out == "x.png\ny.png\nz.png\n");
  save(folder / "b/x.png");
  CHECK(run(folder, "pinhole diff a b -o d").status == 0);
  CHECK(run(folder, "ls d").out == "y.png\nz.png\n");
}

TEST_CASE("file names stay text in every report") {
  const TemporaryFolder folder;
  const std::string name = "<b>&\"é\x01\xff\n.png";
  save(folder / "a" / name);
  save(folder / "b" / name, 0);
  const Outcome outcome = run(folder, "pinhole diff a b --json --junit j.xml --report r.html");
  CHECK(nlohmann::json::parse(outcome.out)[0]["name"] == "<b>&\"é\x01\uFFFD\n.png");
  for (const char* report : {"j.xml", "r.html"}) {
    CHECK(contains(read_text(folder / report), "&#60;b&#62;&#38;&#34;é\uFFFD\uFFFD&#10;.png"));
    CHECK_FALSE(contains(read_text(folder / report), "<b>"));
  }
}

}  // namespace pinhole::test
