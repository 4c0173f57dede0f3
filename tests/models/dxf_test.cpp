#include <cmath>

#include "models/three_mf_checks.hpp"

namespace pinhole::test {
namespace {

constexpr const char* kFace = "0 3DFACE 10 0 20 0 11 1 21 0 12 0 22 1 13 0 23 1 ";

/// Each word becomes a line.
std::string dxf_of(std::string_view entities, std::string_view blocks = "",
                   std::string_view tables = "") {
  std::string text;
  for (const auto& [name, records] :
       {std::pair{"TABLES", tables}, {"BLOCKS", blocks}, {"ENTITIES", entities}}) {
    text += fmt::format("0 SECTION 2 {} {}0 ENDSEC ", name, records);
  }
  return replaced(text + "0 EOF", " ", "\n");
}

/// Back in the file's own space, which is z up.
Corners in_file_space(Corners corners) {
  for (glm::dvec3& corner : corners) corner = {corner.x, -corner.z, corner.y};
  return corners;
}

Corners faces_of(const std::string& text) {
  return in_file_space(corners_of(load("a.dxf", text).parts));
}

Corners line_of(std::string_view entity) {
  const Model model = load("a.dxf", dxf_of(entity));
  const MeshData& mesh = only_mesh(model);
  REQUIRE(mesh.lines.size() == 1);
  Corners path;
  for (const VertexIndex index : mesh.lines[0]) {
    path.push_back(mesh.origin + glm::dvec3(mesh.positions[index]));
  }
  return path;
}

TEST_CASE("DXF: a face is opaque and turned to y up, however the file is saved") {
  const std::string text = dxf_of(kFace);
  for (const std::string& saved :
       {text, replaced(text, "\n", " \r\n  "), replaced(text, "\n", "\r"),
        "\xEF\xBB\xBF"
        "999\nnote\n" +
            replaced(text, "FACE", "face") + "\n\x1a"}) {
    CHECK(faces_of(saved) == unit_triangle());
  }
  const Model model = load("a.dxf", text);
  CHECK((model.parts[0].material == nullptr && !model.parts[0].mesh->has_colors()));
  CHECK(model.warnings.empty());
}

TEST_CASE("DXF: bad files are refused with the cause") {
  check_every_cut_refused("a.dxf", dxf_of(kFace));
  check_refused("a.dxf", dxf_of(kFace).substr(0, 120), "truncated");
  check_refused("a.dxf", dxf_of("0 LINE 10 1,5 "), "line 17: 'LINE': group 10 is '1,5'");
  check_refused("a.dxf", "AutoCAD Binary DXF\r\n", "binary DXF");
  check_refused("a.dxf", dxf_of("0 INSERT 2 A ", "0 BLOCK 2 A 0 INSERT 2 A 0 ENDBLK "),
                "contains itself");
}

TEST_CASE("DXF: entities that are not drawn are named, with their number") {
  const std::string others = "0 TEXT 0 3DSOLID 0 TEXT 0 LINE 67 1 ";
  CHECK(warns(load("a.dxf", dxf_of(kFace + others)),
              "not drawn: 1 '3DSOLID', 1 'LINE in paper space', 2 'TEXT'"));
  check_refused("a.dxf", dxf_of(others), "3DSOLID");
  CHECK(notes(load("a.dxf", dxf_of("0 CIRCLE 40 1 ")), "straight lines: 1 'CIRCLE'"));
}

TEST_CASE("DXF: colours come from the entity, its layer or its INSERT; hidden layers stay hidden") {
  const std::string face = kFace;
  const Model model = load(
      "a.dxf", dxf_of("0 INSERT 2 A 62 5 0 INSERT 2 B 8 Wall " + face + "62 30 " + face +
                          "420 66051 " + face + "8 OFF " + face + "8 cold " + face + "60 1 ",
                      "0 BLOCK 2 A " + face + "62 0 0 ENDBLK 0 BLOCK 2 B " + face + "8 0 0 ENDBLK ",
                      "0 LAYER 2 WALL 62 3 0 LAYER 2 off 62 -1 0 LAYER 2 cold 70 1 "));
  CHECK(colors_of(model) == std::vector<Rgba8>{kBlue, kGreen, {1, 2, 3, 255}, {255, 127, 0, 255}});
}

TEST_CASE("DXF: blocks nest, turn, scale and repeat about their base") {
  const std::string blocks =
      std::string("0 BLOCK 2 A 10 1 ") + kFace + "0 ENDBLK 0 BLOCK 2 B 0 INSERT 2 a 41 2 0 ENDBLK ";
  CHECK(are_close(faces_of(dxf_of("0 INSERT 2 B 30 5 50 90 70 2 44 10 ", blocks)),
                  {{0, -2, 5}, {0, 0, 5}, {-1, -2, 5}, {0, 8, 5}, {0, 10, 5}, {-1, 8, 5}}));
}

TEST_CASE("DXF: polyfaces, grids, meshes and walls") {
  const std::string corners = "0 VERTEX 10 0 0 VERTEX 10 1 0 VERTEX 20 1 ";
  CHECK(faces_of(dxf_of("0 POLYLINE 70 64 " + corners + "0 VERTEX 71 1 72 -2 73 3 0 SEQEND ")) ==
        unit_triangle());
  CHECK(faces_of(dxf_of("0 POLYLINE 70 16 71 2 72 2 " + corners + "0 VERTEX 10 1 20 1 ")).size() ==
        6);
  CHECK(faces_of(dxf_of("0 MESH 92 3 10 0 10 1 10 0 20 1 93 4 90 3 90 0 90 1 90 2 94 0 90 0 ")) ==
        unit_triangle());
  CHECK(faces_of(dxf_of("0 LINE 11 1 39 2 ")) ==
        Corners{{0, 0, 0}, {1, 0, 0}, {1, 0, 2}, {0, 0, 0}, {1, 0, 2}, {0, 0, 2}});
}

TEST_CASE("DXF: polylines keep every side, and lie in their own plane") {
  const Corners closed{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 0}};
  CHECK(line_of("0 POLYLINE 70 1 0 VERTEX 10 0 0 VERTEX 10 1 0 VERTEX 20 1 0 SEQEND ") == closed);
  CHECK(line_of("0 LWPOLYLINE 38 2 10 1 20 0 10 3 20 4 210 0 220 0 230 -1 ") ==
        Corners{{-1, 0, -2}, {-3, 4, -2}});
}

TEST_CASE("DXF: a spline of fit points is a curve through them") {
  const Corners path = line_of("0 SPLINE 11 0 21 0 11 1 21 1 11 2 21 0 ");
  REQUIRE(path.size() == 33);
  CHECK(are_close({path[0], path[8], path[16], path[32]},
                  {{0, 0, 0}, {0.5, 0.625, 0}, {1, 1, 0}, {2, 0, 0}}));
}

TEST_CASE("DXF: each way to write a quarter of the unit circle gives it") {
  for (const char* entity :
       {"0 ARC 40 1 50 360 51 90 ", "0 ELLIPSE 11 1 40 1 41 0 42 1.57079632679 ",
        "0 LWPOLYLINE 10 1 20 0 42 0.41421356237 10 0 20 1 ",
        "0 SPLINE 71 2 40 0 40 0 40 0 40 1 40 1 40 1 41 1 41 0.70710678119 41 1 10 1 20 0 10 1 20 "
        "1 10 0 20 1 "}) {
    INFO(entity);
    const Corners path = line_of(entity);
    CHECK(path.size() > 16);
    CHECK(are_close({path.front(), path.back()}, {{1, 0, 0}, {0, 1, 0}}));
    CHECK(std::ranges::all_of(path, [](const glm::dvec3& point) {
      return std::abs(glm::length(point) - 1) < 1e-6 && point.x > -1e-6 && point.y > -1e-6;
    }));
  }
}

}  // namespace
}  // namespace pinhole::test
