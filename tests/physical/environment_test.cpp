#include <doctest/doctest.h>

#include "io/environments/radiance_file.hpp"
#include "light/sphere_grid.hpp"
#include "os/file.hpp"
#include "physical/formulas.hpp"
#include "physical/stage.hpp"
#include "pinhole/error.hpp"

namespace pinhole::test {
namespace {

using namespace std::string_literals;

RadianceImage decoded(const std::string& file) {
  return decode_radiance(as_bytes(file));
}

const std::string kHeader = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n";

}  // namespace

TEST_CASE("an environment has +y at the top, +x at the centre and +z a quarter to the right") {
  RadianceImage image{{64, 32}};
  for (int y = 0; y < 32; ++y) {
    for (int x = 0; x < 64; ++x) image.pixels.push_back({(x + 0.5) / 64, (y + 0.5) / 32, 0});
  }
  const auto environment = std::make_shared<Environment>(image);
  for (const auto& [toward, u, v] : {std::tuple{glm::dvec3(1, 0, 0), 0.5, 0.5},
                                     {{0, 0, 1}, 0.75, 0.5},
                                     {{0, 1, -1}, 0.25, 0.25}}) {
    Stage stage(1);
    stage.look_from(-toward);
    stage.lighting.surroundings = {environment, 1,
                                   glm::transpose(glm::dmat3(stage.view.view_from_world))};
    stage.lighting.shows_environment = true;
    const Rgba8 seen = render_fast(stage).at(0, 0);
    CHECK(light_of(seen.r) == doctest::Approx(u).epsilon(0.005));
    CHECK(light_of(seen.g) == doctest::Approx(v).epsilon(0.005));
  }
}

TEST_CASE("a rough mirror shows a small sun as summing the lobe over every pixel does") {
  const SphereGrid grid({256, 128});
  RadianceImage image{grid.size, Buffer<glm::vec3>(grid.size.area(), glm::vec3(0.02))};
  image.pixels[40 * 256 + 190] = glm::vec3(400);
  const auto environment = std::make_shared<Environment>(image);
  for (const double roughness : {0.25, 0.5, 0.75, 1.0}) {
    for (const double height : {0.1, 0.45, 0.7, 2.0}) {
      const glm::dvec3 way = glm::normalize(glm::dvec3(0, height, 1));
      glm::dvec2 sum(0);
      for (int k = 0; k < std::ssize(image.pixels); ++k) {
        const double cosine = glm::dot(way, glm::dvec3(grid.direction(k % 256, k / 256)));
        if (cosine <= 0) continue;
        sum += glm::dvec2(image.pixels[k].r, 1) * cosine * grid.solid_angle(k / 256) *
               formulas::ggx(std::sqrt((1 + cosine) / 2), roughness * roughness);
      }
      Stage stage(1);
      stage.add_card({0, 0, 0}, 4) = {.metallic = 1, .roughness = static_cast<float>(roughness)};
      stage.lighting.surroundings = {environment, static_cast<float>(0.5 * sum.y / sum.x),
                                     glm::dmat3({1, 0, 0}, glm::cross(way, {1, 0, 0}), way)};
      INFO(roughness, " ", height);
      CHECK(std::abs(light_of(render_fast(stage).at(0, 0).r) / 0.5 - 1) < 0.1);
    }
  }
}

TEST_CASE("a background picture fills the frame, cropped about its centre") {
  Stage stage(8);
  const Rgba8 red{200, 0, 0, 255};
  const Rgba8 blue{0, 0, 200, 255};
  stage.lighting.backdrop = map_of({blue, red, red, red, blue}).texture;
  CHECK(render_fast(stage) == Image({8, 8}, Channels::rgb, red));
}

TEST_CASE("Radiance rows are read flat or compressed, from the top or the bottom") {
  const RadianceImage flat = decoded(kHeader + "+Y 2 +X 1\r\n\x80\x40\x20\x81\x80\0\0\x80"s);
  CHECK(flat.pixels[0] == glm::vec3(0.5, 0, 0));
  CHECK(flat.pixels[1] == glm::vec3(1, 0.5, 0.25));
  const RadianceImage packed = decoded(kHeader +
                                       "-Y 1 +X 8\n\2\2\0\x08"
                                       "\x86\x80\2\x40\x20"
                                       "\x88\0"
                                       "\x88\x80"
                                       "\x88\x82"s);
  CHECK(packed.pixels[5] == glm::vec3(2, 0, 2));
  CHECK(packed.pixels[7] == glm::vec3(0.5, 0, 2));
}

TEST_CASE("a Radiance file that is damaged or huge is refused by its cause") {
  for (const auto& [file, cause] : std::initializer_list<std::pair<std::string, std::string>>{
           {"\x89PNG", "not a Radiance"},
           {"#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n", "save the file as RGB"},
           {kHeader + "-Y two +X 1\n", "expected a size"},
           {kHeader + "-Y 16384 +X 16384\n", "the limit is 16384x8192"},
           {kHeader + "-Y 8192 +X 16384\n1234", "truncated"},
           {kHeader + "-Y 1 +X 8\n\2\2\0\x08\x89\1"s, "a run leaves its row"}}) {
    std::string message;
    try {
      decoded(file);
    } catch (const Error& error) {
      message = error.what();
    }
    INFO(message);
    CHECK(message.find(cause) != std::string::npos);
  }
  CHECK_THROWS_AS(Environment({{1, 1}, {glm::vec3(1, std::nanf(""), 1)}}), Error);
}

}  // namespace pinhole::test
