#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <mutex>
#include <numbers>

#include "strokes/chains.hpp"
#include "strokes/features.hpp"
#include "strokes/stroke_marks.hpp"
#include "support/draw_lists.hpp"
#include "support/true_stroke.hpp"

namespace pinhole::test {
namespace {

std::vector<Mark> marks_of(const DrawList& list) {
  const Draw& draw = list.draws.back();
  const Stroke stroke = draw.stroke.value_or(Stroke{});
  std::vector<Mark> marks;
  std::mutex adding;
  stroke_marks(list, draw, stroke, clip_rows(reversed_clip_from_world(list.view), draw),
               best_simd(), [&](std::span<const Mark> batch) {
                 const std::lock_guard lock(adding);
                 marks.insert(marks.end(), batch.begin(), batch.end());
               });
  for (const Mark& mark : marks) REQUIRE(mark.sequence < stroke_sequence_count(draw, stroke));
  return marks;
}

/// Looks along +z from the origin: the screen shows (x / z, y / z), and the near plane is z = 1.
DrawList perspective_list() {
  DrawList list;
  list.size = {200, 200};
  list.view.clip_from_view = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 1}, {0, 0, -1, 0}};
  return list;
}

/// Each triangle has vertices of its own, as in an STL file.
void add_triangle(MeshData& mesh, glm::vec3 a, glm::vec3 b, glm::vec3 c, std::uint8_t diagonals) {
  const auto first = static_cast<VertexIndex>(mesh.positions.size());
  mesh.positions.insert(mesh.positions.end(), {a, b, c});
  mesh.triangles.push_back({first, first + 1, first + 2});
  mesh.diagonals.push_back(diagonals);
}

/// An open tube about the y axis, of quads.
MeshData tube(int sides) {
  const auto rim = [&](int k, float y) {
    const double angle = 2 * std::numbers::pi * (k % sides + 0.25) / sides;
    return glm::vec3(std::cos(angle), y, std::sin(angle));
  };
  MeshData mesh;
  for (int k = 0; k < sides; ++k) {
    add_triangle(mesh, rim(k, 0), rim(k, 1), rim(k + 1, 1), 4);
    add_triangle(mesh, rim(k, 0), rim(k + 1, 1), rim(k + 1, 0), 1);
  }
  return mesh;
}

std::vector<Edge> feature_edges(const Mesh& mesh, double crease, const ClipRows<float>& rows) {
  std::vector<Edge> edges;
  for (const Feature& feature : find_features(mesh, {.crease_degrees = crease}, rows, {99, 99})) {
    edges.push_back(feature.edge);
  }
  return edges;
}

constexpr ClipRows<float> kAlongZ{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}};
constexpr ClipRows<float> kAlongY{{1, 0, 0, 0}, {0, 0, 1, 0}, {0, 1, 0, 0}, {0, 0, 0, 1}};

TEST_CASE("edges: found by position, each once") {
  for (const std::size_t sides : {4, 24, 9000}) {
    const Mesh mesh(tube(static_cast<int>(sides)));
    CHECK(face_edges(mesh, Edges::polygons).size() == 3 * sides);
    CHECK(face_edges(mesh, Edges::triangles).size() == 4 * sides);
  }
}

TEST_CASE("edges: features are boundaries, creases and the view's silhouettes") {
  const Mesh round(tube(24));
  CHECK(feature_edges(round, 30, kAlongY).size() == 48);
  CHECK(feature_edges(round, 30, kAlongZ).size() == 48 + 2);
  CHECK(feature_edges(round, 15, kAlongZ).size() == 48 + 2);
  CHECK(feature_edges(round, 14, kAlongZ).size() == 48 + 24);
  CHECK(feature_edges(round, 0, kAlongZ).size() == 48 + 24);

  // From (0, 0, −2) the tangents touch the tube at z = −1/2.
  const ClipRows<float> near{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 0, 1}, {0, 0, 1, 2}};
  int silhouettes = 0;
  for (const Edge& edge : feature_edges(round, 30, near)) {
    const glm::vec3 start = round.data().positions[edge[0]];
    if (start.y == round.data().positions[edge[1]].y) continue;
    CHECK(std::abs(start.z + 0.5) < 0.13);
    ++silhouettes;
  }
  CHECK(silhouettes == 2);
}

TEST_CASE("edges: mixed winding, doubled faces and needles make no false features") {
  MeshData mixed = tube(24);
  for (std::size_t k = 0; k < mixed.triangles.size(); k += 3) {
    std::swap(mixed.triangles[k][0], mixed.triangles[k][1]);
  }
  CHECK(feature_edges(Mesh(mixed), 30, kAlongZ).size() == 50);

  MeshData doubled = tube(24);
  for (const Triangle& face : tube(24).triangles) {
    doubled.triangles.push_back({face[2], face[1], face[0]});
  }
  doubled.diagonals.clear();
  CHECK(feature_edges(Mesh(doubled), 30, kAlongZ).size() == 50);

  for (const float lift : {0.0F, 2.0F}) {
    MeshData junction;
    add_triangle(junction, {0, 0, 0}, {2, 0, 0}, {1, 1, lift}, 0);
    add_triangle(junction, {0, 0, 0}, {1, 0, 0}, {2, 0, 0}, 0);
    add_triangle(junction, {0, 0, 0}, {1, -1, 0}, {1, 0, 0}, 0);
    add_triangle(junction, {1, 0, 0}, {1, -1, 0}, {2, 0, 0}, 0);
    CHECK(feature_edges(Mesh(junction), 30, kAlongZ).size() == (lift == 0 ? 4 : 6));
  }
}

TEST_CASE("edges: dashes run on round a rim of short edges") {
  const Mesh round(tube(24));
  CHECK(chain_edges(round, feature_edges(round, 30, kAlongZ), Corners::run_on).paths.size() == 4);
  const Mesh square(tube(4));
  CHECK(face_edge_chains(square, Edges::polygons).paths.size() == 12);

  for (const Edges edges : {Edges::features, Edges::polygons}) {
    DrawList list = pixel_space({200, 200});
    add_stroked(list, tube(400), {.edges = edges, .dash = {6, 6}}).world_from_mesh = {
        {80, 0, 0, 0}, {0, 0, 1, 0}, {0, 80, 0, 0}, {100, 100, 0, 1}};
    double length = 0;
    for (const Mark& mark : marks_of(list)) {
      length += std::hypot(mark.x[1] - mark.x[0], mark.y[1] - mark.y[0]);
    }
    CHECK(length == doctest::Approx(2 * std::numbers::pi * 80).epsilon(0.02));
  }
}

TEST_CASE("marks: a plain segment is one rectangle, and a level one has one depth") {
  MeshData mesh;
  add_triangle(mesh, {-1, -1, 3}, {1, -1, 3}, {0.3F, 1, 3}, 0);
  mesh.lines.add(std::array<VertexIndex, 2>{1, 2});
  DrawList list = perspective_list();
  add_stroked(list, mesh, {.width = 3});
  const auto marks = marks_of(list);
  CHECK(marks.size() == 4);
  for (const Mark& mark : marks) {
    CHECK(std::hypot(mark.x[3] - mark.x[0], mark.y[3] - mark.y[0]) == doctest::Approx(3));
    CHECK(mark.depth == 1.0F / 3);
    CHECK(mark.nearest_depth == 1.0F / 3);
    CHECK(mark.depth_per_x == 0);
    CHECK(mark.depth_per_y == 0);
  }
}

TEST_CASE("marks: lines are cut at the near plane, and dashes count from the cut") {
  MeshData mesh;
  mesh.positions = {{0.8F, 0, -3}, {0.8F, 0, 4}};
  mesh.lines.add(std::array<VertexIndex, 2>{0, 1});
  DrawList list = perspective_list();
  add_stroked(list, mesh, {.dash = {25, 20}});
  const auto marks = marks_of(list);
  REQUIRE(marks.size() == 2);
  CHECK(marks[0].x[0] == doctest::Approx(180));
  CHECK(marks[0].x[1] == doctest::Approx(155));
  CHECK(marks[0].depth == doctest::Approx(1));
  CHECK(marks[1].x[0] == doctest::Approx(135));
  CHECK(marks[1].x[1] == doctest::Approx(120));
  CHECK(marks[1].depth + marks[1].depth_per_x * -15 == doctest::Approx(0.25));
}

TEST_CASE("marks: vertex colours are perspective-correct") {
  MeshData mesh;
  mesh.positions = {{-1, 0, 1}, {3, 0, 3}};
  mesh.colors = {{0, 0, 0, 255}, {255, 255, 255, 255}};
  mesh.lines.add(std::array<VertexIndex, 2>{0, 1});
  DrawList list = perspective_list();
  add_stroked(list, mesh, {.color = kWhite, .uses_vertex_colors = true});
  const auto marks = marks_of(list);
  const auto middle = std::ranges::find_if(marks, [](const Mark& mark) { return mark.x[1] > 100; });
  REQUIRE(middle != marks.end());
  CHECK(std::abs(middle->color.r - 255 / 4.0) <= 1);
}

TEST_CASE("marks: they stay within the margin, and as few as can be seen") {
  for (int seed = 0; seed < 200; ++seed) {
    Random random(seed);
    const double far = std::pow(10, random.real(2, 30));
    MeshData mesh;
    const glm::vec3 away{random.real(-far, far), random.real(-far, far), random.real(-far, far)};
    add_triangle(mesh, {0, 0, 2}, away, {random.real(-far, far), 1, 1}, 0);
    mesh.lines.add(std::array<VertexIndex, 4>{0, 1, 2, 0});
    Stroke stroke = random_stroke(random);
    if (seed % 4 == 0) stroke.width = 1e4;
    if (seed % 4 == 0) stroke.dash.clear();
    DrawList list = perspective_list();
    add_stroked(list, mesh, stroke);
    const auto marks = marks_of(list);
    CAPTURE(seed);
    CHECK(marks.size() < 20'000);
    CHECK(std::ranges::all_of(marks, [](const Mark& mark) {
      const auto is_near = [](float at) { return std::abs(at - 100) <= 100 + kMarkMargin; };
      return std::ranges::all_of(mark.x, is_near) && std::ranges::all_of(mark.y, is_near) &&
             std::isfinite(mark.depth + mark.depth_per_x + mark.depth_per_y + mark.nearest_depth);
    }));
  }
}

}  // namespace
}  // namespace pinhole::test
