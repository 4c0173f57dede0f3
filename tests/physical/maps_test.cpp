#include <doctest/doctest.h>

#include "image/mipmaps.hpp"
#include "physical/stage.hpp"
#include "support/random.hpp"

namespace pinhole::test {
namespace {

TextureMap random_map(Random& random) {
  Image image({random.integer(1, 40), random.integer(1, 40)}, Channels::rgba);
  for (Rgba8& texel : image.pixels()) {
    texel = {255, 255, 255, static_cast<std::uint8_t>(random.integer(0, 255))};
  }
  const auto pick = [&]<class Choice>(Choice last) {
    return static_cast<Choice>(random.integer(0, static_cast<int>(last)));
  };
  const auto scale = static_cast<float>(random.real(0.2, 6));
  return {.texture = std::make_shared<Texture>(image),
          .wrap_u = pick(Wrap::mirror),
          .wrap_v = pick(Wrap::mirror),
          .mip = random.chance(0.8) ? MipFilter::linear : MipFilter::none,
          .texture_from_uv = {scale, 0.1F, -0.2F, scale, -0.7F, -0.4F}};
}

int wrapped(int index, int side, Wrap mode) {
  if (mode == Wrap::clamp) return std::clamp(index, 0, side - 1);
  const int place = (index % (2 * side) + 2 * side) % (2 * side);
  return mode == Wrap::repeat || place < side ? place % side : 2 * side - 1 - place;
}

/// OpenGL's bilinear filter.
double alpha_at(const Image& level, const TextureMap& map, const glm::dvec2& uv) {
  const glm::dvec2 at = uv * glm::dvec2(level.width(), level.height()) - 0.5;
  double sum = 0;
  for (int corner = 0; corner < 4; ++corner) {
    const glm::ivec2 texel = glm::ivec2(glm::floor(at)) + glm::ivec2(corner % 2, corner / 2);
    const glm::dvec2 weights = 1.0 - glm::abs(at - glm::dvec2(texel));
    sum += weights.x * weights.y *
           level
               .at(wrapped(texel.x, level.width(), map.wrap_u),
                   wrapped(texel.y, level.height(), map.wrap_v))
               .a;
  }
  return sum;
}

/// With a pixel taken to be 0.7 as wide as it is.
double filtered_alpha(const TextureMap& map, const glm::dvec2& uv, double pixel) {
  const Mipmaps& mipmaps = mipmaps_of(*map.texture, Encoding::srgb);
  const glm::dmat3x2 m = map.texture_from_uv;
  const glm::dvec2 texels(mipmaps.levels()[0].width, mipmaps.levels()[0].height);
  const double span =
      0.7 * pixel * std::max(glm::length(m[0] * texels), glm::length(m[1] * texels));
  const int last = map.mip == MipFilter::none ? 0 : static_cast<int>(mipmaps.levels().size()) - 1;
  const double detail = std::clamp<double>(std::log2(span), 0, last);
  const auto at = [&](double level) {
    return alpha_at(mipmaps.level(static_cast<int>(level)), map, m * glm::dvec3(uv, 1));
  };
  return std::lerp(at(std::floor(detail)), at(std::ceil(detail)), detail - std::floor(detail));
}

}  // namespace

TEST_CASE("a physical surface's maps wrap and are filtered as OpenGL says") {
  constexpr int kSide = 24;
  Random random(5);
  for (int turn = 0; turn < 60; ++turn) {
    Stage stage(kSide);
    stage.background = {0, 0, 0, 0};
    const TextureMap map = random_map(random);
    MeshData data;
    data.positions = {{-1, 1, 0}, {-1, -3, 0}, {3, 1, 0}};
    data.uvs[0] = {{0, 0}, {0, 2}, {2, 0}};
    data.triangles = {{0, 1, 2}};
    Draw& draw = add_draw(stage, data, kWhite);
    draw.surface.shading = Shading::unlit;
    add_material(stage, draw) = {.is_physical = true, .maps = {{MapSlot::color, map}}};
    const Image image = render_fast(stage);
    double most = 0;
    for (int y = 0; y < kSide; ++y) {
      for (int x = 0; x < kSide; ++x) {
        const double expected =
            filtered_alpha(map, (glm::dvec2(x, y) + 0.5) / double{kSide}, 1.0 / kSide);
        most = std::max(most, std::abs(image.at(x, y).a - expected));
      }
    }
    INFO(turn);
    // The level of detail is within 0.05, and two levels of noise differ by up to 160.
    CHECK(most < (map.mip == MipFilter::none ? 2 : 10));
  }
}

}  // namespace pinhole::test
