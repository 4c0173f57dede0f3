#include <fmt/core.h>

#include <algorithm>

#include "models/model_checks.hpp"
#include "support/random.hpp"

namespace pinhole::test {
namespace {

/// Writes the same records in any of the three formats.
class PlyWriter {
 public:
  PlyWriter(std::string_view format, std::string_view declarations)
      : format_(format),
        text_(fmt::format("ply\nformat {} 1.0\n{}end_header\n", format, declarations)) {}

  template <class T>
  PlyWriter& add(std::initializer_list<T> numbers) {
    for (const T number : numbers) {
      std::string bytes = bytes_of({number});
      if (format_ == "binary_big_endian") std::ranges::reverse(bytes);
      text_ += format_ == "ascii" ? fmt::format("{} ", number) : bytes;
    }
    return *this;
  }
  void end_record() { text_ += format_ == "ascii" ? "\n" : ""; }
  const std::string& text() const { return text_; }

 private:
  std::string_view format_;
  std::string text_;
};

constexpr std::array<std::string_view, 3> kFormats{"ascii", "binary_little_endian",
                                                   "binary_big_endian"};

std::string ascii_ply(std::string_view vertex_extras, std::string_view rest) {
  return fmt::format(
      "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"
      "property float z\n{}{}",
      vertex_extras, rest);
}

std::string triangle_ply() {
  return ascii_ply("",
                   "element face 1\nproperty list uchar int vertex_indices\nend_header\n"
                   "0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n");
}

std::string rgb(std::string_view type) {
  return fmt::format("property {0} red\nproperty {0} green\nproperty {0} blue\n", type);
}

TEST_CASE("PLY: all three formats agree on mixed faces, types and unknown elements") {
  constexpr int kFaces = 40'000;
  for (const std::string_view format : kFormats) {
    INFO(std::string(format));
    PlyWriter ply(format, fmt::format("element camera 1\nproperty list ushort double view\n"
                                      "element vertex 4\nproperty double x\nproperty short y\n"
                                      "property float z\nproperty int8 other\nelement face {}\n"
                                      "property list uint8 uint16 vertex_index\n{}",
                                      kFaces, rgb("uchar")));
    ply.add<std::uint16_t>({2}).add<double>({1, 2}).end_record();
    const Corners square{
        {5e7 + 0.1, -300, 0}, {5e7 + 1.1, -300, 0}, {5e7 + 1.1, -299, 0}, {5e7 + 0.1, -299, 0}};
    for (const glm::dvec3& p : square) {
      ply.add({p.x})
          .add({static_cast<std::int16_t>(p.y)})
          .add({0.0F})
          .add<std::int8_t>({-1})
          .end_record();
    }
    Random random(7);
    Corners corners;
    Buffer<Rgba8> colors;
    for (int k = 0; k < kFaces; ++k) {
      const std::uint8_t sides = random.chance(0.1) ? 4 : 3;
      const auto red = static_cast<std::uint8_t>(k);
      ply.add({sides}).add<std::uint16_t>({0, 1, 2});
      if (sides == 4) ply.add<std::uint16_t>({3});
      ply.add<std::uint8_t>({red, 2, 3}).end_record();
      for (int c = 2; c < sides; ++c) {
        corners.insert(corners.end(), {square[0], square[c - 1], square[c]});
      }
      colors.resize(corners.size() / 3, {red, 2, 3, 255});
    }
    const Model model = load("a.ply", ply.text());
    CHECK(are_close(corners_of(model.parts), corners));
    CHECK(only_mesh(model).triangle_colors == colors);
    CHECK(only_mesh(model).triangles.capacity() == colors.size());
    CHECK(model.warnings.empty());
  }
}

TEST_CASE("PLY: headers as people have them") {
  const std::string plain = triangle_ply();
  for (const std::string& text :
       {replaced(plain, "\n", "\r\n"), replaced(plain, "\n", "\r"), replaced(plain, "\n", " \n\n"),
        "\xef\xbb\xbf" + replaced(plain, " ", "\t"),
        replaced(plain, "1.0\n", "1.0\nCreated by hand\n"),
        replaced(replaced(plain, "face", "tristrips"), "3 0 1 2", "6 0 1 2 -1 2 1")}) {
    INFO(text);
    CHECK(corners_of(load("a.PLY", text).parts) == unit_triangle());
  }
  const std::string header =
      "ply\nformat binary_little_endian 1.0\nelement vertex 1\n"
      "property uchar x\nproperty uchar y\nproperty uchar z\nend_header\n";
  for (const char* line_end : {"\n", "\r\n", "\r"}) {
    const Model model = load("a.ply", replaced(header, "\n", line_end) + "\n\r\n");
    CHECK(corners_of(model.parts).empty());
    CHECK(only_mesh(model).origin + glm::dvec3(only_mesh(model).positions[0]) ==
          glm::dvec3(10, 13, 10));
  }
}

TEST_CASE("PLY: colours of any range, on a point cloud") {
  for (const auto& [type, full] :
       {std::pair{"uchar", 255}, {"float", 1}, {"float", 255}, {"ushort", 65535}}) {
    const Model model = load(
        "a.ply",
        ascii_ply(
            rgb(type) + "property uchar alpha\n",
            fmt::format(
                "element face 0\nend_header\n0 0 0 {0} 0 0 0\n1 0 0 0 0 {0} 0\n0 1 0 0 0 {0} 0\n",
                full)));
    CHECK(only_mesh(model).colors == Buffer<Rgba8>{kRed, kBlue, kBlue});
    CHECK(only_mesh(model).triangles.empty());
  }
}

TEST_CASE("PLY: of vertex and face colours, the kind that varies is kept") {
  const auto both = [](std::string_view last_vertex) {
    return load("a.ply",
                ascii_ply(rgb("uchar"),
                          fmt::format("element face 2\nproperty list uchar int vertex_indices\n"
                                      "{}end_header\n0 0 0 9 9 9\n1 0 0 9 9 9\n0 1 0 {}\n"
                                      "3 0 1 2 255 0 0\n3 2 1 0 0 0 255\n",
                                      rgb("uchar"), last_vertex)));
  };
  CHECK(only_mesh(both("9 9 9")).colors.empty());
  CHECK(only_mesh(both("9 9 9")).triangle_colors == Buffer<Rgba8>{kRed, kBlue});
  CHECK(only_mesh(both("1 2 3")).colors.size() == 3);
  CHECK(only_mesh(both("1 2 3")).triangle_colors.empty());
}

TEST_CASE("PLY: UVs on vertices or corners, textures and edges") {
  const Model edges =
      load("a.ply", ascii_ply("property float s\nproperty float t\n",
                              "element edge 2\nproperty int vertex1\nproperty int vertex2\n"
                              "end_header\n0 0 0 0 0\n1 0 0 1 .25\n0 1 0 0 1\n0 1\n1 2\n"));
  CHECK(only_mesh(edges).uvs[0][1] == glm::vec2(1, 0.75));
  CHECK(only_mesh(edges).lines.indices == Buffer<VertexIndex>{0, 1, 1, 2});

  const TemporaryFolder folder;
  folder.write("first map.png", png_of(kRed));
  const Model model = load_model(folder.write(
      "a.ply", ascii_ply("comment TextureFile first map.png\ncomment TextureFile second.png\n",
                         "element face 2\nproperty list uchar int vertex_indices\n"
                         "property list uchar float texcoord\nproperty int texnumber\n"
                         "end_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2 6 0 0 0 0 0 0 1\n"
                         "3 0 1 2 6 0 0 1 .25 0 1 0\n")));
  REQUIRE(model.parts.size() == 2);
  CHECK(model.parts[0].material->map(MapSlot::color));
  CHECK(model.parts[0].mesh->data().uvs[0][1] == glm::vec2(1, 0.75));
  CHECK(warns(model, "second.png"));
}

TEST_CASE("PLY: each edge has its own colour") {
  const Model model = load(
      "a.ply",
      ascii_ply("", "element edge 2\nproperty int vertex1\nproperty int vertex2\n" + rgb("uchar") +
                        "end_header\n0 0 0\n1 0 0\n0 1 0\n0 1 255 0 0\n1 2 0 0 255\n"));
  const MeshData& mesh = only_mesh(model);
  CHECK(mesh.lines.indices == Buffer<VertexIndex>{0, 1, 2, 3});
  CHECK(mesh.positions == Buffer<glm::vec3>{{0, 0, 0}, {1, 0, 0}, {1, 0, 0}, {0, 1, 0}});
  CHECK(mesh.colors == Buffer<Rgba8>{kRed, kRed, kBlue, kBlue});
}

TEST_CASE("PLY: bad files are refused with the cause") {
  for (const std::string_view format : kFormats) {
    PlyWriter ply(format,
                  "element vertex 3\nproperty float x\nproperty float y\nelement face 2\n"
                  "property list char int vertex_indices\n");
    for (const float x : {0.0F, 1.0F, 2.0F}) ply.add({x, x * x}).end_record();
    for (int k = 0; k < 2; ++k) ply.add<std::int8_t>({3}).add({0, 1, 2}).end_record();
    CHECK(refusal("a.ply", ply.text()) == "accepted");
    check_every_cut_refused("a.ply", ply.text(), format == "ascii" ? 2 : 0);
    check_refused("a.ply", replaced(ply.text(), "vertex 3", "vertex 99999999999"),
                  "counts 99999999999");
    check_refused("a.ply", replaced(ply.text(), "face 2", "face 3"), "holds only 2");
    CHECK(warns(load("a.ply", replaced(ply.text(), "face 2", "face 1")), "bytes follow"));
  }
  const std::string plain = triangle_ply();
  check_refused("a.ply", replaced(plain, "3 0 1 2", "3 0 1 3"), "face 0: index 3 is out of range");
  check_refused("a.ply", replaced(plain, "3 0 1 2", "3 0 1 -1"), "out of range");
  check_refused("a.ply", replaced(plain, "3 0 1 2", "2 0 1"), "at least 3");
  check_refused("a.ply", replaced(plain, "1 0 0", "nan 0 0"), "vertex 1 is not a finite number");
  check_refused("a.ply", replaced(plain, "1 0 0", "1 0"), "line 11: expected a number");
  check_refused("a.ply", replaced(plain, "float x", "half x"), "line 4: 'half' is not a PLY type");
  check_refused("a.ply", replaced(plain, "element face", "elment face"), "line 7: 'elment'");
  CHECK(warns(
      load("a.ply", ascii_ply("property uchar red\n", "end_header\n0 0 0 1\n1 0 0 2\n0 1 0 3\n")),
      "lack one of"));
  check_refused("a.ply", "solid\n", "not a PLY file");
}

}  // namespace
}  // namespace pinhole::test
