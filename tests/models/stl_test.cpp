#include <fmt/core.h>

#include <limits>

#include "models/model_checks.hpp"

namespace pinhole::test {
namespace {

constexpr std::string_view kFacet =
    "facet normal 0 0 -1\n outer loop\n  vertex 0 0 0\n  vertex 1 0 0\n  vertex 0 1 0\n endloop\n"
    "endfacet\n";

std::string ascii_stl(int facets) {
  std::string text = "solid my part\n";
  for (int k = 0; k < facets; ++k) text += kFacet;
  return text + "endsolid my part\n";
}

std::string binary_stl(std::uint32_t count, int facets, float x = 1) {
  std::string bytes = fmt::format("{:80}", "solid written by a CAD program") + bytes_of({count});
  for (int k = 0; k < facets; ++k) {
    bytes += bytes_of<float>({0, 0, 0, 0, 0, 0, x, 0, 0, 0, 1, 0}) + "  ";
  }
  return bytes;
}

TEST_CASE("STL: every form of one triangle gives that triangle") {
  std::string upper = ascii_stl(1);
  for (char& c : upper) c = static_cast<char>(std::toupper(c));
  for (const std::string& contents :
       {ascii_stl(1), upper, replaced(ascii_stl(1), "end", "end "),
        replaced(ascii_stl(1), "\n", "\r\n"), replaced(ascii_stl(1), "0 0 -1", "nan nan nan"),
        replaced(ascii_stl(1), "\n ", " "), "\xef\xbb\xbf" + ascii_stl(0) + ascii_stl(1),
        binary_stl(1, 1), binary_stl(0, 1), binary_stl(1, 1) + "\r\n",
        binary_stl(1, 1) + std::string(378, '\0')}) {
    INFO(contents);
    const Model model = load("a.STL", contents);
    CHECK(corners_of(model.parts) == unit_triangle());
    CHECK(only_mesh(model).normals.empty());
    CHECK(model.up == Axis::z);
  }
}

TEST_CASE("STL: several solids and long files make one mesh") {
  CHECK(only_mesh(load("a.stl", ascii_stl(9000) + ascii_stl(2))).triangles.size() == 9002);
  CHECK(only_mesh(load("a.stl", binary_stl(70'000, 70'000))).triangles.back()[2] == 209'999);
}

TEST_CASE("STL: colours in both conventions") {
  const auto part_of = [](std::string_view title, std::initializer_list<std::uint16_t> spare) {
    std::string bytes = std::string(title) + std::string(80 - title.size(), ' ') +
                        bytes_of({static_cast<std::uint32_t>(spare.size())});
    for (const std::uint16_t bits : spare) {
      bytes += bytes_of<float>({0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1, 0}) + bytes_of({bits});
    }
    return load("a.stl", bytes).parts.at(0);
  };
  using Colors = Buffer<Rgba8>;
  const auto facets = [&](std::string_view title, std::initializer_list<std::uint16_t> spare) {
    return part_of(title, spare).mesh->data().triangle_colors;
  };
  constexpr std::string_view kMagics = "by hand COLOR=\x01\x02\x03\xff";
  CHECK(facets("", {0xFC00, 0x801F, 0x001F}) == Colors{kRed, kBlue, {204, 204, 204, 255}});
  CHECK(facets(kMagics, {0x001F, 0x7C00, 0x801F}) == Colors{kRed, kBlue, {1, 2, 3, 255}});
  CHECK(facets("COLOR=\x7f\x7f\x7f MATERIAL=", {0x801F, 0xFC00}) == Colors{kRed, kBlue});
  CHECK(part_of("", {0xFC00, 0xFC00}).material->color == to_color(kRed));
  CHECK(part_of(kMagics, {0, 0}).material->color == to_color({1, 2, 3, 255}));
  for (const std::uint16_t filler :
       std::initializer_list<std::uint16_t>{0, 0x2020, 0xFFFF, 0xCCCC}) {
    const ModelPart plain = part_of("", {filler, filler});
    CHECK((plain.material == nullptr && !plain.mesh->has_colors()));
  }
}

TEST_CASE("STL: bad files are refused with the cause") {
  check_every_cut_refused("a.stl", binary_stl(2, 2));
  check_every_cut_refused("a.stl", ascii_stl(2), std::string_view(" my part\n").size());
  check_refused("a.stl", binary_stl(4'000'000'000, 1),
                "counts 4000000000 facets, but the file holds only 1");
  check_refused("a.stl", binary_stl(1, 2), "holds 2");
  check_refused("a.stl", binary_stl(0, 0), "no facets");
  check_refused("a.stl", ascii_stl(0), "no facets");
  check_refused("a.stl", binary_stl(1, 1, std::numeric_limits<float>::quiet_NaN()),
                "not a finite number");
  check_refused("a.stl", replaced(ascii_stl(1), "vertex 1", "vertex inf"),
                "line 5: expected a finite");
  check_refused("a.stl", replaced(ascii_stl(1), "vertex 1 0 0", ""), "3 vertices, not 2");
}

}  // namespace
}  // namespace pinhole::test
