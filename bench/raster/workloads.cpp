#include "workloads.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/ext/matrix_transform.hpp>

#include "io/models/model_file.hpp"
#include "shapes.hpp"

namespace pinhole::bench {
namespace {

constexpr glm::vec4 kClay{0.9, 0.7, 0.5, 1};

glm::vec3 in_cube(Random& random) {
  return glm::vec3{random.real(-1, 1), random.real(-1, 1), random.real(-1, 1)};
}

glm::vec4 bright_color(Random& random, float alpha = 1) {
  return {in_cube(random) * 0.4F + 0.6F, alpha};
}

Rgba8 stored(const glm::vec4& color) {
  return to_rgba8({color.r, color.g, color.b, color.a});
}

MeshPtr share(MeshData mesh) {
  return std::make_shared<Mesh>(std::move(mesh));
}

MeshPtr generated_mesh(std::size_t triangles, int seed) {
  Random random(seed);
  return share(seed % 2 != 0 ? lumpy_ball(triangles, random) : knot(triangles, random));
}

MeshPtr mesh_from_file(const std::string& file) {
  const MeshPtr loaded = load_model(file).parts.at(0).mesh;
  const glm::dvec3 extent = loaded->bounds().extent();
  MeshData mesh{.triangles = loaded->data().triangles};
  for (const glm::vec3& position : loaded->data().positions) {
    mesh.positions.emplace_back((glm::dvec3(position) - loaded->bounds().center()) * 2.2 /
                                std::max({extent.x, extent.y, extent.z}));
  }
  add_normals(mesh);
  return share(std::move(mesh));
}

Workload solid(MeshPtr mesh) {
  return {
      .mesh = std::move(mesh), .lit = true, .culled = true, .instances = {{glm::mat4(1), kClay}}};
}

Workload wireframe(MeshPtr mesh) {
  return {.mesh = std::move(mesh),
          .primitive = Workload::Primitive::lines,
          .instances = {{glm::mat4(1), kClay}}};
}

Workload copies(MeshPtr mesh, int seed) {
  Random random(seed);
  Workload workload{
      .mesh = std::move(mesh), .lit = true, .culled = true, .orbit = {12, 4}, .instances = {}};
  for (int copy = 0; copy < 64; ++copy) {
    const glm::vec3 place =
        (glm::vec3(glm::ivec3(copy % 4, copy / 4 % 4, copy / 16)) - 1.5F) * 2.1F;
    const glm::vec3 axis = in_cube(random);
    const glm::mat4 placed =
        glm::rotate(glm::translate(glm::mat4(1), place), static_cast<float>(copy), axis);
    workload.instances.push_back({placed, bright_color(random)});
  }
  return workload;
}

/// Each is about as tall as the view, with a colour at each corner.
Workload large_triangles(int count, int seed) {
  Random random(seed);
  MeshData mesh;
  for (VertexIndex first = 0; first < 3U * count; first += 3) {
    const glm::vec3 center = in_cube(random) * glm::vec3(1.6, 0.8, 1);
    const double turn = random.real(0, 7);
    for (int k = 0; k < 3; ++k) {
      const double angle = turn + 2.1 * k;
      mesh.positions.push_back(
          center + glm::vec3(1.3 * std::cos(angle), 1.3 * std::sin(angle), random.real(-0.3, 0.3)));
      mesh.colors.push_back(stored(bright_color(random)));
    }
    mesh.triangles.push_back({first, first + 1, first + 2});
  }
  return {.mesh = share(std::move(mesh)), .orbit = {3.5, 0.3, 20}};
}

Workload moving_cubes(int seed) {
  MeshData cube;
  add_box(cube, glm::vec3(0), glm::vec3(0.03F), false);
  Workload workload{.mesh = share(std::move(cube)), .lit = true, .culled = true, .orbit = {6, 4.5}};
  workload.instances.resize(10'000);
  workload.moving =
      Object{.shape = workload.mesh,
             .transform = {translate("(mod(i, 100) - 49.5) * 0.08",
                                     fmt::format("0.4 * sin(2 * t + 0.37 * i + {})", seed),
                                     "(floor(i / 100) - 49.5) * 0.08"),
                           rotate("90 * t + 7 * i", {1, 2, 3})},
             .repeat = 10'000,
             .color = Paint("0.4 + 0.006 * mod(i, 100)", "0.4 + 0.00006 * i", 0.7)};
  workload.move = [seed](double t, std::vector<Instance>& instances) {
    for (int i = 0; i < static_cast<int>(instances.size()); ++i) {
      const glm::dvec2 cell = glm::ivec2(i % 100, i / 100);
      const glm::vec3 place((cell.x - 49.5) * 0.08, 0.4 * std::sin(2 * t + 0.37 * i + seed),
                            (cell.y - 49.5) * 0.08);
      const auto angle = static_cast<float>(glm::radians(std::fmod(90 * t + 7 * i, 360)));
      instances[i] = {glm::rotate(glm::translate(glm::mat4(1), place), angle, {1, 2, 3}),
                      {0.4 + 0.006 * cell.x, 0.4 + 0.00006 * i, 0.7, 1}};
    }
  };
  return workload;
}

Image bricks(Random& random) {
  Image image({1024, 1024}, Channels::rgb);
  std::array<glm::vec4, 64> tints{};
  for (glm::vec4& tint : tints) tint = bright_color(random);
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) {
      const int along = (x + y / 64 % 2 * 128) % 1024;
      const glm::vec3 color =
          y % 64 < 6 || along % 256 < 6 ? glm::vec4(0.3F) : tints[y / 64 * 4 + along / 256];
      image.at(x, y) = stored({color * static_cast<float>(random.real(0.85, 1)), 1});
    }
  }
  return image;
}

Workload interior(int seed) {
  Random random(seed);
  MeshData mesh;
  add_box(mesh, {0, 1, 0}, {14, 2.5, 14}, true);
  for (int cell = 0; cell < 36; ++cell) {
    const glm::vec2 place = (glm::vec2(glm::ivec2(cell % 6, cell / 6)) - 2.5F) * 4.6F;
    add_box(mesh, {place.x, 1, place.y}, {0.3, 2.6, 0.3}, false);
    const glm::vec3 shift = in_cube(random);
    add_box(mesh, {place.x + 2 + shift.x, -1.2, place.y + 2 + shift.z},
            glm::vec3(0.5F + 0.2F * shift.y), false);
  }
  return {.mesh = share(std::move(mesh)),
          .culled = true,
          .texture = bricks(random),
          .orbit = {5.9, 0.4, 180, 0.2, 60}};
}

Workload veils(int seed) {
  Random random(seed);
  MeshData quad{.positions = {{-4, -3, 0}, {4, -3, 0}, {4, 3, 0}, {-4, 3, 0}},
                .triangles = {{0, 1, 2}, {0, 2, 3}}};
  Workload workload{.mesh = share(std::move(quad)), .orbit = {3, 0.2, 15}, .instances = {}};
  for (int layer = 0; layer < 8; ++layer) {
    workload.instances.push_back(
        {glm::translate(glm::mat4(1), {0, 0, 0.15 * layer}), bright_color(random, 0.2F)});
  }
  return workload;
}

/// As a scanner gives them: row by row over a surface, with noise and colours.
Workload cloud(int seed) {
  Random random(seed);
  MeshData mesh{.positions = generated_mesh(2'000'000, seed)->data().positions};
  for (glm::vec3& position : mesh.positions) {
    position += in_cube(random) * 0.01F;
    mesh.colors.push_back(stored({position * 0.4F + 0.6F, 1}));
  }
  return {.mesh = share(std::move(mesh)), .primitive = Workload::Primitive::points};
}

}  // namespace

std::vector<WorkloadMaker> workloads(int seed, const std::string& mesh_file) {
  const auto usual = [=] {
    return mesh_file.empty() ? generated_mesh(70'000, seed) : mesh_from_file(mesh_file);
  };
  return {{"a few large triangles", [=] { return large_triangles(6, seed); }},
          {"smooth-lit mesh, 70k triangles", [=] { return solid(usual()); }},
          {"its wireframe", [=] { return wireframe(usual()); }},
          {"one mesh of 4M triangles", [=] { return solid(generated_mesh(4'000'000, seed)); }},
          {"64 copies of the mesh", [=] { return copies(usual(), seed); }},
          {"10,000 moving objects", [=] { return moving_cubes(seed); }},
          {"1,000 overlapping triangles", [=] { return large_triangles(1000, seed); }},
          {"textured interior", [=] { return interior(seed); }},
          {"8 translucent layers", [=] { return veils(seed); }},
          {"1M points", [=] { return cloud(seed); }}};
}

Scene as_scene(const Workload& workload, Size size, int samples) {
  const Orbit& orbit = workload.orbit;
  const auto along = [&](std::string_view function) {
    return fmt::format("{} * {}({} * sin(t))", orbit.radius, function, orbit.swing_degrees);
  };
  Scene scene{.size = size, .background = kBackground, .samples = samples};
  scene.camera = {.eye = Vector{along("sind"), orbit.height, along("cosd")},
                  .target = Vector{0, 0, 0},
                  .near = orbit.near,
                  .far = orbit.far};
  scene.lights = std::vector{Light{.intensity = kAmbient}};
  for (const auto& [x, y, z, intensity] : kLights) {
    scene.lights->push_back({Light::Kind::direction, {x, y, z}, intensity});
  }

  Object& all = scene.objects.emplace_back();
  all.shading = workload.lit ? Shading::smooth : Shading::unlit;
  all.cull = workload.culled ? Cull::back : Cull::none;
  if (workload.texture) all.texture = std::make_shared<const Texture>(*workload.texture);
  if (workload.primitive == Workload::Primitive::points) all.points = PointStyle{kPointSize};
  if (workload.primitive == Workload::Primitive::lines) {
    all.fill = false;
    all.stroke = StrokeStyle{.edges = Edges::triangles};
  }
  if (workload.moving) {
    all.children = {*workload.moving};
    return scene;
  }
  for (const auto& [world_from_mesh, color] : workload.instances) {
    all.children.push_back({.shape = workload.mesh,
                            .transform = {matrix(world_from_mesh)},
                            .color = Paint(color.r, color.g, color.b, color.a)});
  }
  return scene;
}

}  // namespace pinhole::bench
