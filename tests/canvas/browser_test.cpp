#include <doctest/doctest.h>

#include <algorithm>

#include "pinhole/image_io.hpp"
#include "pinhole/render.hpp"
#include "support/paths.hpp"

namespace pinhole::test {
namespace {

int difference(Rgba8 first, Rgba8 second) {
  return std::max(
      {std::abs(first.r - second.r), std::abs(first.g - second.g), std::abs(first.b - second.b)});
}

TEST_CASE("canvas: it matches Chromium") {
  for (const auto& [name, seconds] : {std::pair{"cube", 0.3}, {"strokes", 0.0}}) {
    Scene scene = load_scene(source_path("scenes") / (std::string(name) + ".json"));
    scene.renderer = RendererKind::canvas;
    const Image ours = render(scene, seconds);
    const Image theirs =
        load_image(source_path("tests/reference") / (std::string(name) + ".canvas.png"));
    REQUIRE(ours.size() == theirs.size());

    const Rgba8 background = theirs.at(0, 0);
    double inked = 0;
    double sum = 0;
    double far_off = 0;
    for (std::size_t k = 0; k < ours.pixels().size(); ++k) {
      if (ours.pixels()[k] == background && theirs.pixels()[k] == background) continue;
      const int levels = difference(ours.pixels()[k], theirs.pixels()[k]);
      inked += 1;
      sum += levels;
      far_off += levels > 64 ? 1 : 0;
    }
    CHECK(sum / inked <= 8);
    CHECK(far_off / inked <= 0.002);
  }
}

}  // namespace
}  // namespace pinhole::test
