#include <doctest/doctest.h>
#include <fmt/core.h>

#include "animate/studio.hpp"
#include "docs/page.hpp"
#include "pinhole/image_io.hpp"

namespace pinhole::test {
namespace {

constexpr std::string_view kWedge =
    "v 0 0 0\nv 3 0 0\nv 0 2 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";

/// A project in p/, beside files that are none of its business.
struct Project : Studio {
  explicit Project(std::string_view toml) {
    write("p/pinhole.toml", toml);
    write("p/assets/a.obj", kWedge);
    write("p/assets/cad/lid.obj", kWedge);
    write("p/assets/s.json", R"({"params": {"x": 1, "y": 1},
      "objects": [{"mesh": "cube", "transform": [{"scale": ["x", "y", 1]}]}]})");
  }

  /// Whether `file` is what these arguments give without pinhole.toml.
  bool holds(const std::string& file, const std::string& arguments) const {
    sh("cd p/assets; pinhole render --no-config -o ../../expected.png " + arguments);
    return load_image(*this / file) == load_image(*this / "expected.png");
  }
};

}  // namespace

TEST_CASE(
    "rules win over a command's table, later ones over earlier, and the command line over all") {
  const Project project(R"(
    [render]
    inputs = ["assets"]
    output = "pictures"
    size = "40x30"
    style = "wire"
    orthographic = true
    [[rule]]
    match = "*.obj"
    up = "x"
    zoom = 0.5
    [[rule]]
    match = "assets/cad/*"
    up = "z"
    orthographic = false
    tolerance = 1
    [[rule]]
    match = ["s.json"]
    define = { x = 2, y = "x + 1" })");
  project.sh("cd p; pinhole render --strict");
  const std::string wire = " --style wire --size 40x30 --zoom 0.5";
  CHECK(project.holds("p/pictures/a.obj.png", "a.obj --orthographic --up x" + wire));
  CHECK(project.holds("p/pictures/cad/lid.obj.png", "cad/lid.obj --up z" + wire));
  CHECK(!project.holds("p/pictures/cad/lid.obj.png", "cad/lid.obj --up x" + wire));
  CHECK(project.holds("p/pictures/s.png", "s.json --size 40x30 -D x=2 -D y=3"));

  // From elsewhere too, one input keeps the name and the place that the whole run gives it.
  CHECK(project.sh("pinhole render p/assets/cad/lid.obj --up y") == "p/pictures/cad/lid.obj.png\n");
  CHECK(project.holds("p/pictures/cad/lid.obj.png", "cad/lid.obj --up y" + wire));
  CHECK(project.sh("cd p/assets/cad; pinhole render ../s.json -D x=4") == "../../pictures/s.png\n");
  CHECK(project.holds("p/pictures/s.png", "s.json --size 40x30 -D x=4 -D y=5"));
}

TEST_CASE("a bare check works, and one input updates its own golden") {
  const Project project(
      "[check]\ninputs = ['assets']\ngolden = 'tests/golden'\nsize = '32x24'\nexclude = "
      "['assets/a.obj']\n");
  project.sh("cd p/assets; pinhole check --update; pinhole check");
  CHECK(project.files("p/tests/golden") == "cad s.png");
  project.sh("echo 'v 0 -3 0\nf 1 2 5' >> p/assets/cad/lid.obj");
  CHECK(run(project, "cd p; pinhole check").status == 1);
  project.sh("cd p; pinhole check assets/cad/lid.obj --update; pinhole check");
  CHECK(project.files("p/tests/golden") == "cad s.png");
}

TEST_CASE("the manual's pinhole.toml turns and forgives only what its rule matches") {
  const Project project(read_page(source_path("docs/configuration.md")).blocks.front().text);
  const std::string check = "cd p; pinhole check --size 32x24 --style plain ";
  project.sh(check + "--update --background '#808080'");
  const Outcome outcome = run(project, check + "--background '#808081'");
  CHECK(outcome.status == 1);
  CHECK(contains(outcome.out, "a.obj"));
  CHECK(!contains(outcome.out, "lid.obj"));
  CHECK(run(project, check + "--background '#808080' assets/cad --up y").status == 1);
}

TEST_CASE("--config chooses the file, and inputs under different files must choose") {
  const Project project("[render]\nsize = '8x6'\ntime = 1");
  project.write("other.toml", "\xef\xbb\xbf[render]\r\nsize = \"10X4\"\r\n");
  project.refuses("pinhole render p/assets/s.json spin.json", "--config or --no-config");
  project.sh("pinhole render p/assets/s.json spin.json --config other.toml");
  CHECK(load_image(project / "out/s.png").size() == Size{10, 4});
  project.sh("pinhole render p/assets/s.json --frame 2");
  CHECK(load_image(project / "out/s.png").size() == Size{8, 6});
}

TEST_CASE("a fault in pinhole.toml is named with its line") {
  const Project project("");
  for (const auto& [toml, words] : std::initializer_list<std::pair<std::string, std::string>>{
           {"[render]\nsise = '8x8'",
            "line 2: sise: unknown key in [render]; did you mean 'size'?"},
           {"[animate]\nsise = '8x8'", "unknown key in [animate]"},
           {"[rendr]", "did you mean 'render'?"},
           {"size = '8x8'", "belongs under a command"},
           {"[render]\nsize = 8", "line 2: size: expected a width and a height"},
           {"[render]\nsize = [8, 8]", "expected one value"},
           {"[render]\nsize = true", "expected WxH"},
           {"[render]\nquiet = 'yes'", "expected true or false"},
           {"[rule]\nup = 'z'", "[[rule]]"},
           {"[[rule]]\nup = 'z'", "needs a glob"},
           {"[[rule]]\nmatch = '*'\noutput = 'x'", "unknown key in [[rule]]"},
           {"[check]\nupdate = true", "only for the command line"},
           {"[render\n", "line 1, column 8"},
           {"[[ #", "line 1"},
           {std::string(99, '[') + "a" + std::string(5000, '.'), "dots"}}) {
    project.write("p/pinhole.toml", toml);
    project.refuses("pinhole render p/assets", words);
  }
}

TEST_CASE("the paths in pinhole.toml do not lead out of its folder") {
  const Project project("");
  project.sh(
      "mkdir private p/pictures; cp spin.json private; cd p; ln -s ../private link; ln -s "
      "../../private pictures/cad");
  const std::string outside = (project / "private").string();
  for (const std::string& path : {std::string("../private"), outside, std::string("link"),
                                  std::string("absent/../link/x"), std::string("..\\private")}) {
    for (const std::string key : {"output", "allow", "inputs"}) {
      project.write("p/pinhole.toml", fmt::format("[render]\n{} = '{}'", key, path));
      project.refuses("pinhole render p/assets", "within this file's folder");
    }
    project.write("p/pinhole.toml", "[[rule]]\nmatch = '*'\nallow = ['" + path + "']");
    project.refuses("pinhole render p/assets", "within this file's folder");
  }
  for (const std::string lines : {"inputs = ['.']", "inputs = ['assets']\noutput = 'pictures'"}) {
    project.write("p/pinhole.toml", "[render]\n" + lines);
    project.refuses("cd p; pinhole render", "leads out of this file's folder");
  }
  CHECK(project.files("private") == "spin.json");
}

}  // namespace pinhole::test
