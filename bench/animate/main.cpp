// bench_animate make FOLDER SEED                  writes mesh.json and its model
// bench_animate peer SCENE FOLDER FRAMES K N      every N-th frame from K, by llvmpipe and stb
#include <fmt/format.h>

#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image_write.h>

#include "base/fail.hpp"
#include "llvmpipe.hpp"
#include "os/file.hpp"
#include "scene/prepared_scene.hpp"
#include "shapes.hpp"

namespace pinhole::bench {
namespace {
namespace fs = std::filesystem;

constexpr Size kSize{1920, 1080};
constexpr double kFps = 60;

void make_inputs(const fs::path& folder, int seed) {
  Random random(seed);
  const MeshData mesh = seed % 2 != 0 ? lumpy_ball(70'000, random) : knot(70'000, random);
  std::string model =
      fmt::format("ply\nformat ascii 1.0\nelement vertex {}\n", mesh.positions.size());
  for (const char* name : {"x", "y", "z", "nx", "ny", "nz"}) {
    model += fmt::format("property float {}\n", name);
  }
  model += fmt::format("element face {}\nproperty list uchar int vertex_indices\nend_header\n",
                       mesh.triangles.size());
  for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    const glm::vec3 at = mesh.positions[vertex];
    const glm::vec3 normal = mesh.normals[vertex];
    model += fmt::format("{} {} {} {} {} {}\n", at.x, at.y, at.z, normal.x, normal.y, normal.z);
  }
  for (const Triangle& triangle : mesh.triangles) {
    model += fmt::format("3 {} {} {}\n", triangle[0], triangle[1], triangle[2]);
  }
  write_file(folder / "mesh.ply", as_bytes(model));

  std::string scene =
      fmt::format(R"({{"objects": [{{"model": "mesh.ply", "color": "#e6b380", "cull": "back"}}],)"
                  R"( "lights": [{{"ambient": {}}})",
                  kAmbient);
  for (const auto& [x, y, z, intensity] : kLights) {
    scene += fmt::format(R"(, {{"direction": [{}, {}, {}], "intensity": {}}})", x, y, z, intensity);
  }
  write_file(folder / "mesh.json", as_bytes(scene + "]}\n"));
}

/// The peer draws the sides of triangles, so each of the twelve edges is a collapsed one.
MeshPtr wire_cube() {
  MeshData cube;
  for (VertexIndex corner = 0; corner < 8; ++corner) {
    cube.positions.push_back(glm::vec3(corner & 1, corner >> 1 & 1, corner >> 2) - 0.5F);
    for (const VertexIndex axis : {1, 2, 4}) {
      if ((corner & axis) == 0) cube.triangles.push_back({corner, corner, corner | axis});
    }
  }
  return std::make_shared<Mesh>(std::move(cube));
}

/// scenes/cube.json, or the mesh on a turntable. Both renderers get their matrices from the scene.
Workload as_workload(const PreparedScene& scene) {
  DrawList list;
  scene.evaluate({}, list);
  const Draw& draw = list.draws.front();
  const Color color = draw.stroke ? draw.stroke->color : draw.surface.color;
  Workload workload{.instances = {{glm::mat4(1), {color.r, color.g, color.b, 1}}}};
  if (draw.stroke && draw.points) {
    workload.mesh = wire_cube();
    workload.primitive = Workload::Primitive::lines;
    workload.line_width = draw.stroke->width;
    workload.corner_size = draw.points->size;
  } else {
    workload.mesh = std::make_shared<Mesh>(MeshData(draw.mesh->data()));
    workload.lit = workload.culled = true;
  }
  workload.clip_from_world = [scene](double seconds) {
    DrawList now;
    scene.evaluate(scene.at_time(seconds), now);
    return glm::mat4(now.view.clip_from_view * now.view.view_from_world *
                     now.draws.front().world_from_mesh);
  };
  return workload;
}

void run_peer(const fs::path& input, const fs::path& folder, int frames, int first, int step) {
  Scene scene = load_scene(input);
  scene.size = kSize;
  scene.camera.turntable = !scene.duration;
  const Workload workload = as_workload(PreparedScene(scene));
  Llvmpipe llvmpipe(workload, kSize, 4);
  Image image;
  Bytes rgb(3 * kSize.area());  // stb is quicker, and its files smaller, without alpha.
  fs::create_directories(folder);
  for (int frame = first; frame < frames; frame += step) {
    llvmpipe.render(frame / kFps, image);
    std::uint8_t* out = rgb.data();
    for (const Rgba8 pixel : image.pixels()) out = std::copy_n(&pixel.r, 3, out);
    const fs::path path = folder / fmt::format("{:04}.png", frame);
    if (stbi_write_png(path.c_str(), kSize.width, kSize.height, 3, rgb.data(), 0) == 0) {
      fail("cannot write {}", path.string());
    }
  }
}

}  // namespace
}  // namespace pinhole::bench

int main(int argc, char** argv) {
  using namespace pinhole::bench;
  try {
    const std::vector<std::string> words(argv + 1, argv + argc);
    if (words.at(0) == "make") {
      make_inputs(words.at(1), std::stoi(words.at(2)));
    } else {
      run_peer(words.at(1), words.at(2), std::stoi(words.at(3)), std::stoi(words.at(4)),
               std::stoi(words.at(5)));
    }
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
