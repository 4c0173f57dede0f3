#include "view/point_cloud.hpp"

#include <fmt/core.h>

#include <cmath>

#include "models/gltf_builder.hpp"

namespace pinhole::test {
namespace {

std::string cloud_ply(int count, std::initializer_list<const char*> more, std::string_view rows) {
  std::string text = fmt::format("ply\nformat ascii 1.0\nelement vertex {}\n", count);
  for (const char* name : {"x", "y", "z"}) text += fmt::format("property float {}\n", name);
  for (const char* name : more) text += fmt::format("property float {}\n", name);
  return fmt::format("{}end_header\n{}", text, rows);
}

/// OBJ vertices on a square of side 1, `across` each way.
std::string grid(int across) {
  std::string text;
  for (int k = 0; k < across * across; ++k) {
    const int row = k / across;
    text += fmt::format("v {} {} 0\n", (k % across) / (across - 1.0), row / (across - 1.0));
  }
  return text;
}

Scene shown(const std::string& obj) {
  Scene scene = load_scene(TemporaryFolder().write("a.obj", obj));
  show_point_cloud(scene);
  return scene;
}

std::size_t points_in(const Scene& scene) {
  return only_mesh(*std::get<ModelPtr>(scene.objects.at(0).shape)).positions.size();
}

TEST_CASE("points that are not finite are left out and counted, in every format") {
  const std::string rows = "nan nan nan\n50000000.25 0 0\n0 inf 0\n50000001.5 0 0\n";
  for (const Model& model :
       {load("a.ply", cloud_ply(4, {}, rows)), load("a.off", "OFF\n4 0 0\n" + rows),
        load("a.obj", replaced("\n" + rows.substr(0, rows.size() - 1), "\n", "\nv ") + "\n")}) {
    CHECK(warns(model, "left out 2 points"));
    const MeshData& mesh = only_mesh(model);
    REQUIRE(mesh.positions.size() == 2);
    CHECK(mesh.origin.x + mesh.positions[1].x == 50000001.5);
  }
  const Model gltf = Gltf()
                         .add<float>("VEC3", 3, {NAN, 0, 0, 1, 0, 0, 0, 1, 0})
                         .add<float>("VEC3", 3, {0, 0, 0, 1, 0, 0, 0, 0, 1})
                         .set("@", R"({"attributes": {"POSITION": 1, "COLOR_0": 2}, "mode": 0})")
                         .load();
  CHECK(warns(gltf, "left out 1 point "));
  CHECK(only_mesh(gltf).colors == Buffer<Rgba8>{kRed, kBlue});
  check_refused("a.ply", cloud_ply(1, {}, "nan 0 0\n"), "no point's position is a finite number");
}

TEST_CASE("a cloud keeps its normals, unless they are all zero") {
  const Buffer<glm::vec3> normals{{0, 0, 1}, {1, 0, 0}};
  CHECK(only_mesh(load("a.obj", "vn 0 0 1\nv 0 0 0\nvn 1 0 0\nv 1 0 0\n")).normals == normals);
  const auto ply = [](const char* rows) {
    return load("a.ply", cloud_ply(2, {"nx", "ny", "nz"}, rows));
  };
  CHECK(only_mesh(ply("0 0 0 0 0 1\n1 0 0 1 0 0\n")).normals == normals);
  CHECK(only_mesh(ply("0 0 0 0 0 0\n1 0 0 0 0 0\n")).normals.empty());
}

TEST_CASE("Gaussian splats are points of their colours, without the faint ones") {
  const Model model = load("a.ply", cloud_ply(3, {"f_dc_0", "f_dc_1", "f_dc_2", "opacity"},
                                              "0 0 0 9 -9 0 3\n1 0 0 0 0 0 -5\n2 0 0 1 -1 0 -2\n"));
  CHECK(only_mesh(model).colors == Buffer<Rgba8>{{255, 0, 128, 255}, {199, 56, 128, 255}});
  CHECK(warns(model, "drawn as points"));
  CHECK(warns(model, "left out 1 splat"));
}

TEST_CASE("a cloud given as INPUT loses its far strays, and keeps a mast and a second half") {
  const Scene strays = shown("v 500 0 0\n" + grid(20) + "v 0 -90 0\nv 3 3 3\n");
  CHECK(points_in(strays) == 400);
  REQUIRE(strays.warnings.size() == 1);
  CHECK(contains(strays.warnings[0], "a.obj: left out 3 points"));

  std::string mast = grid(40);
  for (int k = 1; k <= 20; ++k) mast += fmt::format("v 0 0 {}\n", k / 2.0);
  CHECK(points_in(shown(mast)) == 1620);
  CHECK(points_in(shown(grid(20) + replaced(grid(10), " 0\n", " 50\n"))) == 500);
  CHECK(shown("v 0 0 0\n").warnings.empty());
}

TEST_CASE("a ball of points looks like a solid ball, with normals or without") {
  constexpr int kPoints = 3000;
  for (const bool has_normals : {true, false}) {
    std::string obj;
    for (int k = 0; k < kPoints; ++k) {
      const double y = (2 * k + 1.0) / kPoints - 1;
      const double radius = std::sqrt(1 - y * y);
      const std::string at =
          fmt::format(" {} {} {}\n", radius * std::cos(2.4 * k), y, radius * std::sin(2.4 * k));
      obj += fmt::format("v{0}{1}{0}", at, has_normals ? "vn" : "#");
    }
    const TemporaryFolder folder;
    folder.write("a.obj", obj);
    REQUIRE(run(folder, "pinhole render a.obj --size 100x100 -o a.png").status == 0);
    const Image image = load_image(folder / "a.png");
    const auto [darkest, lightest] =
        std::ranges::minmax(image.row(50).subspan(12, 76), {}, &Rgba8::g);
    CHECK(lightest.g < 230);
    CHECK(lightest.g - darkest.g > 15);
  }
}

TEST_CASE("a cloud's points are sized to close its gaps, and a mesh is left alone") {
  for (const int across : {120, 200}) {
    const Scene scene = shown(grid(across));
    const PointStyle* const style = scene.objects[0].points.get();
    REQUIRE(style != nullptr);
    const double spacing = 600.0 / across;
    CHECK(style->size.plain() > spacing);
    CHECK(style->size.plain() < 2.5 * spacing);
    CHECK(style->shaded);
  }
  CHECK(shown(grid(2) + "f 1 2 3\n").objects[0].points.is_inherited());
}

}  // namespace
}  // namespace pinhole::test
