#include <fmt/core.h>

#include <algorithm>

#include "models/model_checks.hpp"

namespace pinhole::test {
namespace {

/// A tetrahedron with awkward coordinates, as text in the format that the extension names.
std::string tetrahedron(std::string_view extension, double size, double offset) {
  const Corners corners{{0, 0, 0}, {1, 0.13, 0}, {0.21, 0.93, 0.07}, {0.3, 0.11, 0.87}};
  const auto vertex = [&](int k) {
    const glm::dvec3 p = corners[k] * size + offset;
    return fmt::format("{} {} {}\n", p.x, p.y, p.z);
  };
  std::string text = extension == "stl" ? "solid\n"
                     : extension == "obj"
                         ? ""
                         : "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty "
                           "float y\nproperty float z\n"
                           "element face 4\nproperty list uchar int vertex_indices\nend_header\n";
  for (int k = 0; k < 4 && extension != "stl"; ++k) {
    text += (extension == "obj" ? "v " : "") + vertex(k);
  }
  for (const glm::ivec3 f : {glm::ivec3{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}}) {
    if (extension == "obj") text += fmt::format("f {} {} {}\n", f.x + 1, f.y + 1, f.z + 1);
    if (extension == "ply") text += fmt::format("3 {} {} {}\n", f.x, f.y, f.z);
    if (extension == "stl") {
      text += fmt::format("facet\nvertex {}vertex {}vertex {}endfacet\n", vertex(f.x), vertex(f.y),
                          vertex(f.z));
    }
  }
  return extension == "stl" ? text + "endsolid\n" : text;
}

Image render(const TemporaryFolder& folder, const std::string& name, std::string_view contents,
             std::string_view options = "") {
  folder.write(name, contents);
  const Outcome outcome = run(
      folder,
      fmt::format("pinhole render {} --strict --up y --size 200x150 -o a.png {}", name, options));
  INFO(outcome.err);
  REQUIRE(outcome.status == 0);
  return load_image(folder / "a.png");
}

/// Pixels that differ by more than the rounding of a shade can explain.
int differences(const Image& a, const Image& b) {
  int count = 0;
  for (std::size_t k = 0; k < a.pixels().size(); ++k) {
    count += std::abs(a.pixels()[k].g - b.pixels()[k].g) > 1 ? 1 : 0;
  }
  return count;
}

TEST_CASE("a model looks the same in each format, far from the origin, tiny and huge") {
  const TemporaryFolder folder;
  const Image expected = render(folder, "a.obj", tetrahedron("obj", 1, 0));
  CHECK(differences(expected, Image(expected.size(), Channels::rgb, {255, 255, 255, 255})) > 3000);
  for (const std::string extension : {"obj", "stl", "ply"}) {
    for (const glm::dvec2 place : {glm::dvec2{1, 0}, {1, 5e7}, {1e-6, 0}, {1e9, 0}}) {
      INFO(extension, " of size ", place.x, " at ", place.y);
      const Image image =
          render(folder, "a." + extension, tetrahedron(extension, place.x, place.y));
      // A corner can round to the next 1/256 of a pixel, and take a few samples with it.
      CHECK(differences(expected, image) <= 8);
    }
  }
}

TEST_CASE("an OBJ's texture is upright") {
  const TemporaryFolder folder;
  Image texture({16, 16}, Channels::rgb, kBlue);
  std::ranges::fill(texture.pixels().first(8 * 16), kRed);
  save_image(texture, folder / "t.png");
  folder.write("m.mtl", "newmtl m\nmap_Kd t.png\n");
  const Image image = render(folder, "a.obj",
                             "mtllib m.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"
                             "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n",
                             "--azimuth 0 --elevation 0");
  CHECK(image.at(100, 45).r > image.at(100, 45).b + 100);
  CHECK(image.at(100, 105).b > image.at(100, 105).r + 100);
}

TEST_CASE("a bad model writes no image, and a missing material only warns") {
  const TemporaryFolder folder;
  folder.write("bad.obj", tetrahedron("obj", 1, 0) + "f 1 2 9\n");
  const Outcome bad = run(folder, "pinhole render bad.obj -o bad.png");
  CHECK(bad.status == 2);
  CHECK(contains(bad.err, "bad.obj: line 9: index 9 is out of range"));
  CHECK(!std::filesystem::exists(folder / "bad.png"));

  folder.write("bare.obj", "mtllib gone.mtl\n" + tetrahedron("obj", 1, 0));
  const Outcome bare = run(folder, "pinhole render bare.obj -o bare.png");
  CHECK(bare.status == 0);
  CHECK(contains(bare.err, "gone.mtl"));
  CHECK(run(folder, "pinhole render bare.obj --strict -o bare.png").status == 2);
}

TEST_CASE("lines with no colour of their own stand out from the background") {
  const TemporaryFolder folder;
  const std::string line = "v 0 2 0\nv 1 2 0\nl -1 -2\n";
  const auto inked = [&](const std::string& obj, const std::string& options, Rgba8 ink) {
    const Image image = render(folder, "a.obj", obj, "--samples 1 --views front " + options);
    return std::ranges::count(image.pixels(), ink) > 30;
  };
  for (const std::string& obj : {line, tetrahedron("obj", 1, 0) + line}) {
    CHECK(inked(obj, "", {0, 0, 0, 255}));
    CHECK(inked(obj, "--background black", {255, 255, 255, 255}));
    CHECK(inked(obj, "--renderer canvas --scale 3", {0, 0, 0, 255}));
    CHECK(inked(obj, "--renderer canvas --scale 2 --style technical --color red", kRed));
  }
  CHECK(inked(line, "--style technical --background black", {255, 255, 255, 255}));
}

}  // namespace
}  // namespace pinhole::test
