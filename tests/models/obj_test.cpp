#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>

#include "models/model_checks.hpp"

namespace pinhole::test {
namespace {

std::string vertices(std::string_view rest) {
  return fmt::format("v 0 0 0\nv 1 0 0\nv 0 1 0\n{}", rest);
}

TEST_CASE("OBJ: every spelling of one triangle gives that triangle") {
  const std::string plain = vertices("f 1 2 3\n");
  for (const std::string& text : std::vector<std::string>{
           plain, vertices("f -3 -2 -1"), "f 1 2 3\n" + vertices(""), vertices("f 1 2 3 1\n"),
           replaced(plain, "\n", "\r\n"), replaced(plain, "\n", "\r"), replaced(plain, " ", "\t "),
           replaced(plain, "\n", " # note\n\n  "), "\xef\xbb\xbf" + plain,
           "# C:\\models\\\n" + plain, replaced(plain, " ", " \\\n"),
           replaced(plain, " ", "\\ \r\n"), "g a \\\n b\ns 1\n" + plain,
           "V -0 0. .0\nV 1. 0 0 1\nV 0 +1e+0 0E5\nF +1 2 3\n", plain + "v 9 9 9\n",
           vertices("vt 0\nvn nan -1.#IND 0\nf 1/1/1 2//1 3/1/\n"), "usemtl (null)\n" + plain}) {
    INFO(text);
    const Model model = load("a.OBJ", text);
    CHECK(corners_of(model.parts) == unit_triangle());
    CHECK(only_mesh(model).positions.size() == 3);
    CHECK(only_mesh(model).origin == glm::dvec3(0));
    CHECK(model.warnings.empty());
  }
}

TEST_CASE("OBJ: numbers are rounded correctly, and a far model keeps its shape") {
  CHECK(only_mesh(load("a.obj", "v 0.1 +1e+2 .5\nv 0 0 0\n")).positions[0] ==
        glm::vec3(0.1F, 100, 0.5F));
  const Model far =
      load("a.obj", "v 50000000.1 5e7 0\nv 50000001.1 5e7 0\nv 50000000.1 50000000.7 0\nf 1 2 3\n");
  CHECK(are_close(corners_of(far.parts),
                  {{5e7 + 0.1, 5e7, 0}, {5e7 + 1.1, 5e7, 0}, {5e7 + 0.1, 5e7 + 0.7, 0}}));
}

TEST_CASE("OBJ: a concave face is cut inside its outline, with its UVs") {
  const Model model = load("a.obj",
                           "v 0 0 0\nv 2 1 0\nv 4 0 0\nv 2 4 0\nvt 0 0\nvt 2 1\nvt 4 0\nvt 2 4\n"
                           "f 1/1 2/2 3/3 4/4 1/1\n");
  const MeshData& mesh = only_mesh(model);
  REQUIRE(mesh.triangles.size() == 2);
  const Corners c = corners_of(model.parts);
  for (const int t : {0, 3}) CHECK(glm::cross(c[t + 1] - c[t], c[t + 2] - c[t]).z == 6);
  for (int v = 0; v < 4; ++v) {
    CHECK(mesh.uvs[0][v] == glm::vec2(mesh.positions[v].x, 1 - mesh.positions[v].y));
  }
  CHECK(std::ranges::count(mesh.diagonals, 0) == 0);
}

TEST_CASE("OBJ: a vertex is split only where its normals differ") {
  const Model model =
      load("a.obj", vertices("v 1 1 0\nvn 0 0 1\nvn 1 0 0\nf 1//1 2//1 3//1\nf 2//1 4//1 3//2\n"));
  const MeshData& mesh = only_mesh(model);
  CHECK(mesh.positions.size() == 5);
  CHECK(mesh.normals[mesh.triangles[0][2]] == glm::vec3(0, 0, 1));
  CHECK(mesh.normals[mesh.triangles[1][2]] == glm::vec3(1, 0, 0));
}

TEST_CASE("OBJ: colours, lines, points and point clouds") {
  for (const char* full : {"1", "255"}) {
    const Model cloud = load("a.obj", fmt::format("v 0 0 0 {0} 0 0\nv 1 0 0 0 0 {0}\n", full));
    CHECK(only_mesh(cloud).colors == Buffer<Rgba8>{kRed, kBlue});
    CHECK(only_mesh(cloud).points.empty());
  }
  const Model model = load("a.obj", vertices("l 1 2 3 1\nl -1 -2\np 2 3\n"));
  CHECK(only_mesh(model).lines.indices == Buffer<VertexIndex>{0, 1, 2, 0, 2, 1});
  CHECK(only_mesh(model).lines.size() == 2);
  CHECK(only_mesh(model).points == Buffer<VertexIndex>{1, 2});
}

TEST_CASE("OBJ: indices, materials and line numbers carry across the stretches of a long file") {
  const TemporaryFolder folder;
  folder.write("m.mtl", "newmtl a\nKd 1 0 0\nnewmtl b\nKd 0 0 1\n");
  std::string text = "mtllib m.mtl\n";
  Corners expected;
  for (int k = 0; k < 30'000; ++k) {
    if (k % 20'000 == 0) text += k == 0 ? "usemtl a\r\n" : "usemtl b\r\n";
    text += fmt::format("v {0} 0 0\r\nv {0} \\\r\n 1 0\r\nv {0} 0 1\r\nf -3 \\\r\n {1} -1\r\n", k,
                        3 * k + 2);
    expected.insert(expected.end(), {{k, 0, 0}, {k, 1, 0}, {k, 0, 1}});
  }
  const Model model = load_model(folder.write("a.obj", text));
  CHECK(corners_of(model.parts) == expected);
  REQUIRE(model.parts.size() == 2);
  CHECK(model.parts[1].mesh->data().triangles.size() == 10'000);
  check_refused("a.obj", text + "f 1 2 90001\n", "line 180004: index 90001");
}

TEST_CASE("OBJ: bad files are refused with the place and the cause") {
  check_refused("a.obj", "", "empty");
  check_refused("a.obj", "# nothing\n", "no vertices");
  check_refused("a.obj", vertices("f 1 2 4\n"), "line 4: index 4 is out of range");
  check_refused("a.obj", vertices("f 0 1 2\n"), "index 0 is out of range");
  check_refused("a.obj", vertices("f -4 1 2\n"), "index -4 is out of range");
  check_refused("a.obj", vertices("f 1/1 2/1 3/1\n"), "there are 0 UVs");
  check_refused("a.obj", vertices("f 1 2 4294967299\n"), "out of range");
  check_refused("a.obj", vertices("f 1 2 3.5\n"), "3.5");
  check_refused("a.obj", vertices("f 1 2"), "truncated");
  check_refused("a.obj", vertices("v 1 2"), "truncated");
  check_refused("a.obj", vertices("vt 0 0\n"), "truncated");
  check_refused("a.obj", vertices("vt 0 0\nf 1/1 2/1 3"), "truncated");
  check_refused("a.obj", "v 0 nan 0\np 1\n", "line 1: expected a finite number");
  check_refused("a.obj", "v 0 1.#QNAN 0\n", "finite");
  check_refused("a.obj", vertices("v 0 1e60 0\nf 1 2 3 4\n"), "finite");
  check_refused("a.obj", "v 0,5 0 0\n", "decimal point");
  check_refused("a.obj", std::string("\xff\xfev\0 \0", 6), "UTF-16");
  check_refused("a.obj",
                "\x7f"
                "ELF\2\1",
                "not an OBJ statement");
  check_refused("a.obj", "version https://git-lfs.github.com/spec/v1\n", "Git LFS");
  CHECK(warns(load("a.obj", vertices("v 1 1 0\nf 1 2 3")), "truncated"));
  CHECK(warns(load("a.obj", vertices("curv2 1 2\n")), "curves and surfaces"));
  CHECK(warns(load("a.obj", vertices("call b.obj\n")), "'call'"));
}

TEST_CASE("MTL: names with spaces, backslashes and other letter case; options on a map") {
  const TemporaryFolder folder;
  folder.write("Maps/Old Wood.PNG", png_of(kRed));
  folder.write("glow.png", png_of(kBlue));
  folder.write("My Materials.MTL",
               "newmtl Material #1\r\nKd 0.5\r\nd 0.25\r\nKs 1 1 1\r\nNs 50\r\n"
               "map_Kd -bm 1 -mm 0 1 -s 2 4 1 -o 0.5 -clamp on .\\maps\\old wood.png\r\n"
               "newmtl Material #2\r\nKd 0 0 0\r\nTr 1\r\nmap_Kd C:\\Users\\me\\glow.png\r\n"
               "map_Ke \"glow.png\"\r\nnewmtl unused\r\nmap_Kd absent.png\r\n");
  const Model model = load_model(folder.write(
      "a.obj", vertices("mtllib my materials.mtl\nvt 0 0\nusemtl Material #1\nf 1/1 2/1 3/1\n"
                        "usemtl material #2\nf 1 2 3\nusemtl Material #1 # again\nf 3 2 1\n")));
  CHECK(model.warnings.empty());
  CHECK(model.files.size() == 4);
  REQUIRE(model.parts.size() == 2);
  CHECK(model.parts[0].mesh->data().triangles.size() == 2);

  const Material& wood = *model.parts[0].material;
  CHECK(wood.color == Color{0.5, 0.5, 0.5, 0.25});
  CHECK(wood.shininess == 50);
  const TextureMap map = wood.maps.at(MapSlot::color);
  REQUIRE(map.texture != nullptr);
  CHECK(map.texture->image().at(0, 0) == kRed);
  CHECK(map.wrap_u == Wrap::clamp);
  // The file's (1, 0.25) becomes (2.5, 1), and v is turned over on both sides.
  CHECK(map.texture_from_uv * glm::vec3(1, 0.75, 1) == glm::vec2(2.5, 0));

  const Material& glowing = *model.parts[1].material;
  CHECK(!glowing.color);
  CHECK(glowing.emissive == glm::vec3(1));
  CHECK(glowing.maps.at(MapSlot::color).texture == glowing.maps.at(MapSlot::emissive).texture);
}

TEST_CASE("MTL: what is missing, broken or no regular file warns by name and is left out") {
  const TemporaryFolder folder;
  REQUIRE(mkfifo((folder / "pipe.png").c_str(), 0600) == 0);
  folder.write("broken.png", "not an image");
  folder.write("empty.mtl", "");
  for (const char* name : {"absent.png", "pipe.png", "broken.png"}) {
    folder.write("m.mtl", fmt::format("newmtl a\nKd 1 0 0\nmap_Kd {}\n", name));
    const Model model =
        load_model(folder.write("a.obj", vertices("mtllib empty.mtl m.mtl\nusemtl a\nf 1 2 3\n")));
    CHECK(warns(model, name));
    CHECK(model.parts[0].material->color == Color{1, 0, 0});
    CHECK(!model.parts[0].material->map(MapSlot::color));
  }
  CHECK(
      warns(load("a.obj", vertices("mtllib gone away.mtl\nusemtl a\nf 1 2 3\n")), "gone away.mtl"));
  CHECK(warns(load("a.obj", vertices("usemtl brass\nf 1 2 3\n")), "brass"));
}

}  // namespace
}  // namespace pinhole::test
