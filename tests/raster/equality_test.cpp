#include <doctest/doctest.h>

#include <cmath>
#include <cstdlib>
#include <string>

#include "raster/scalar_renderer.hpp"
#include "support/draw_lists.hpp"

namespace pinhole::test {
namespace {

/// Random draw lists that mix every feature of the pipeline with awkward geometry.
class ListMaker {
 public:
  explicit ListMaker(int seed) : random_(seed), flat_(seed % 4 == 0) {
    const int samples = std::array{1, 4, 16}[seed % 3];
    const int most = samples == 1 ? 290 : samples == 4 ? 170 : 75;
    const Size size{random_.integer(1, most), random_.integer(1, most)};
    list_ =
        flat_ ? pixel_space(size, samples) : perspective_space(size, samples, magnitude(-20, 0), 7);
    list_.background = color(random_.chance(0.3));
    list_.lighting.ambient = {0.1, 0.2, 0.15};
    list_.lighting.lamps = {{{0.6, 0, 0.8}, false, {0.7, 0.6, 0.5}},
                            {{1, 2, 0}, random_.chance(0.3), {0.2, 0.3, 0.3}}};
    for (int draws = random_.integer(1, 7); draws > 0; --draws) add_random_draw();
  }

  const DrawList& list() const { return list_; }

 private:
  float real(double low, double high) { return static_cast<float>(random_.real(low, high)); }
  float magnitude(int low_bits, int high_bits) {
    return std::ldexp(1.3F, random_.integer(low_bits, high_bits));
  }
  glm::vec3 direction() { return glm::vec3{real(-1, 1), real(-1, 1), real(-1, 1)}; }
  Color color(bool translucent) {
    return {real(0, 1), real(0, 1), real(0, 1), translucent ? real(0, 1) : 1};
  }
  template <class Enum>
  Enum one_of(int count) {
    return static_cast<Enum>(random_.integer(0, count - 1));
  }

  glm::vec3 place() {
    if (!flat_) return direction() * 4.0F - glm::vec3(0, 0, 3.5);
    return glm::vec3{real(0, list_.size.width), real(0, list_.size.height),
                     static_cast<float>(random_.integer(0, 2))};
  }

  /// Specks, slivers and giants. In pixel space many are level and have corners on samples.
  MeshData soup() {
    MeshData mesh;
    const int largest = random_.chance(0.5) ? 0 : 24;
    for (int count = random_.integer(1, largest == 0 ? 300 : 20); count > 0; --count) {
      const glm::vec3 center = place();
      const glm::vec3 reach =
          glm::vec3(flat_ ? 30 : 1, flat_ ? 30 : 1, flat_ && random_.chance(0.7) ? 0 : 1) *
          magnitude(-7, largest);
      std::array<glm::vec3, 3> corners{center + direction() * reach, center + direction() * reach,
                                       center + direction() * reach};
      if (random_.chance(0.3)) {
        corners[2] = corners[0] * 0.4F + corners[1] * 0.6F + direction() * 0.01F;
      }
      const bool on_samples = flat_ && random_.chance(0.5);
      for (const glm::vec3& corner : corners) {
        mesh.positions.push_back(on_samples ? glm::round(corner * 8.0F) / 8.0F : corner);
      }
      const auto first = static_cast<VertexIndex>(mesh.positions.size() - 3);
      mesh.triangles.push_back({first, first + 1, first + 2});
    }
    return mesh;
  }

  TextureMap texture() {
    Image image(Size{random_.integer(1, 40), random_.integer(1, 40)}, Channels::rgba);
    const bool translucent = random_.chance(0.3);
    for (Rgba8& texel : image.pixels()) texel = to_rgba8(color(translucent));
    return {std::make_shared<Texture>(image),
            one_of<Wrap>(3),
            one_of<Wrap>(3),
            one_of<Filter>(2),
            one_of<Filter>(2),
            one_of<MipFilter>(3),
            random_.integer(0, 1),
            {{real(-2, 2), 0.3F}, {0.1F, real(-2, 2)}, {0.5F, 0}}};
  }

  void add_attributes(MeshData& mesh) {
    const bool has_colors = random_.chance(0.5);
    const bool translucent = random_.chance(0.3);
    const bool has_normals = random_.chance(0.3);
    for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
      if (has_colors) mesh.colors.push_back(to_rgba8(color(translucent)));
      if (has_normals) mesh.normals.push_back(direction());
      for (auto& set : mesh.uvs) set.emplace_back(direction());
    }
  }

  void style(Draw& draw) {
    Surface& surface = draw.surface;
    surface.shading = one_of<Shading>(3);
    surface.cull = one_of<Cull>(3);
    Material& material = add_material(list_, draw);
    if (random_.chance(0.3)) material.specular = real(0, 1);
    if (random_.chance(0.4)) material.maps[MapSlot::color] = texture();
    if (random_.chance(0.2)) material.alpha_cutoff = real(0, 1);
    if (random_.chance(0.2)) material.emissive = {0.3, 0.1, 0.2};
    if (random_.chance(0.2)) material.maps[MapSlot::emissive] = texture();
    if (!random_.chance(0.3)) return;

    draw.fill = random_.chance(0.6);
    draw.stroke = Stroke{.color = color(random_.chance(0.4)),
                         .cap = one_of<Cap>(3),
                         .hidden = std::array{Hidden::by_painted_faces, Hidden::hide,
                                              Hidden::show}[random_.integer(0, 2)],
                         .width = magnitude(-8, 2)};
  }

  void add_random_draw() {
    const int kind = random_.integer(0, 5);
    MeshData mesh = kind < 3 ? soup() : bumpy_ball(random_.integer(3, 40), 29, random_);
    if (kind == 5) mesh.triangles.clear();
    add_attributes(mesh);
    Draw& draw = add_draw(list_, std::move(mesh), color(random_.chance(0.3)));
    style(draw);
    if (kind >= 3) {
      const float size = (flat_ ? 30.0F : 1.0F) * magnitude(-2, 1);
      for (int axis = 0; axis < 3; ++axis) {
        draw.world_from_mesh[axis] = glm::dvec4(direction() * size, 0);
      }
      draw.world_from_mesh[3] = glm::dvec4(place(), 1);
    }
    if (kind == 5 || (kind == 4 && random_.chance(0.3))) {
      draw.points = Points{color(random_.chance(0.4)), !draw.mesh->data().colors.empty(), true,
                           PointShape::square, magnitude(-2, 3)};
    }
  }

  Random random_;
  bool flat_;
  DrawList list_;
};

void check_against_scalar(const DrawList& list, int seed) {
  const Image expected = render_scalar(list);
  for (const Simd simd : usable_simd()) {
    for (const int threads : {1, 2, 7}) {
      INFO("seed ", seed, ", ", std::string(simd_name(simd)), ", threads ", threads);
      CHECK(count_differences(render_fast(list, simd, threads), expected) == 0);
    }
  }
}

}  // namespace

TEST_CASE("the fast path equals the scalar one on every instruction set and thread count") {
  const char* asked = std::getenv("PINHOLE_TEST_SEEDS");
  const int seeds = asked != nullptr ? std::stoi(asked) : 96;
  for (int seed = 0; seed < seeds; ++seed) check_against_scalar(ListMaker(seed).list(), seed);
}

TEST_CASE("so it does for dense meshes that hide each other") {
  for (const int samples : {1, 4}) {
    Random random(samples);
    DrawList list = perspective_space({301, 203}, samples, 0.1, 100);
    list.lighting.lamps = {{}};
    for (int copy = 0; copy < 5; ++copy) {
      Draw& draw = add_draw(list, bumpy_ball(100, 190, random));
      draw.surface.shading = Shading::smooth;
      draw.world_from_mesh[3] = {0.3 * copy - 0.5, 0.1 * copy, -1.8 - 0.5 * copy, 1};
    }
    check_against_scalar(list, samples);
  }
}

TEST_CASE("so it does under many hundreds of translucent layers that cross") {
  Random random(1);
  DrawList list = pixel_space({19, 5}, 4);
  for (int layer = 0; layer < 700; ++layer) {
    MeshData mesh{.triangles = {{0, 1, 2}}};
    for (const glm::vec2 corner : {glm::vec2(-30, -30), {60, -30}, {0, 60}}) {
      mesh.positions.push_back(
          glm::vec3{corner.x + random.real(-30, 30), corner.y, random.integer(0, 9)});
    }
    add_draw(list, std::move(mesh),
             {static_cast<float>(layer % 2), static_cast<float>(layer % 7) / 6, 0, 0.02F});
  }
  check_against_scalar(list, 1);
}

TEST_CASE("so it does at the far end of the widest and the tallest image") {
  for (const Size size : {Size{kMaxImageSide, 3}, Size{3, kMaxImageSide}}) {
    Random random(size.width);
    DrawList list = pixel_space(size, 4);
    for (int count = 0; count < 12; ++count) {
      MeshData mesh{.triangles = {{0, 1, 2}}};
      for (int k = 0; k < 3; ++k) {
        mesh.positions.push_back(glm::vec3{random.real(-1.5, 2) * size.width,
                                           random.real(-1.5, 2) * size.height, random.real(0, 1)});
        mesh.colors.push_back(
            {static_cast<std::uint8_t>(k * 120), static_cast<std::uint8_t>(count * 20), 0, 255});
      }
      add_draw(list, std::move(mesh));
    }
    check_against_scalar(list, size.width);
  }
}

}  // namespace pinhole::test
