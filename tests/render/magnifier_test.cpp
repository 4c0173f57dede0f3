#include <doctest/doctest.h>

#include "pinhole/error.hpp"
#include "pinhole/figure.hpp"
#include "pinhole/image_io.hpp"
#include "support/draw_lists.hpp"
#include "support/paths.hpp"

namespace pinhole::test {
namespace {

constexpr Rgba8 kRed{255, 0, 0, 255};
constexpr Rgba8 kBlue{0, 0, 255, 255};
constexpr Rgba8 kNoOwner{140, 140, 140, 255};

/// Red from x = 0 to 2.5, blue from there to 3.25, and an edge at x = 1.5 that red hides.
constexpr std::string_view kStripes = R"("camera": {"type": "pixels"}, "objects": [
  {"mesh": {"positions": [[1.5, -99], [3.25, -99], [3.25, 9], [1.5, 9]], "faces": [[0, 1, 2, 3]]},
   "color": "blue"},
  {"mesh": {"positions": [[2.5, -99], [2.5, 99], [-99, 0]], "faces": [[0, 1, 2]]}, "color": "red"}])";

void check_stripes(const Image& image) {
  REQUIRE(image.size() == Size{3 * 64, 64});
  // The four samples of a pixel lie at (6, 2), (14, 6), (2, 10) and (10, 14) sixteenths.
  CHECK(image.at(64 + 24, 8) == kRed);
  CHECK(image.at(64 + 56, 24) == kBlue);
  CHECK(image.at(64 + 8, 40) == kRed);
  CHECK(image.at(64 + 40, 56) == kBlue);
  CHECK(image.at(128 + 8, 40) == kBlue);
  CHECK(image.at(128 + 56, 24) == kNoOwner);
  CHECK(image.at(64 + 10, 20) == Rgba8{128, 0, 128, 255});
  CHECK(image.at(64 + 32, 30) == Rgba8{32, 36, 44, 255});
  CHECK(image.at(32, 30) == kRed);
  CHECK(image.at(64, 20) != image.at(65, 20));
}

}  // namespace

TEST_CASE("a magnified picture shows pixels, samples' owners and the edges in sight") {
  const std::string stripes(kStripes);
  check_stripes(render_magnified(parse_scene(R"({"size": [6, 4], )" + stripes + "}"),
                                 {64, Crop{1, 2, 3, 1}}));
  check_stripes(render_magnified(
      parse_scene(R"({"size": [20, 9], "panels": [{"rect": [10, 3, 6, 4], )" + stripes + "}]}"),
      {64, Crop{11, 5, 3, 1}}));
}

TEST_CASE("magnifying once is a plain crop, and impossible requests are refused") {
  const Scene scene = load_scene(source_path("scenes/f.json"));
  const Image whole = render(scene);
  CHECK(count_differences(render_magnified(scene, {1}), whole) == 0);
  CHECK(render_magnified(scene, {1, Crop{150, 100, 9, 9}}).at(1, 4) == whole.at(151, 104));
  CHECK_THROWS_AS(render_magnified(scene, {0}), Error);
  CHECK_THROWS_AS(render_magnified(scene, {41}), Error);
  CHECK_THROWS_AS(render_magnified(scene, {2, Crop{399, 0, 2, 2}}), Error);
  CHECK_THROWS_AS(render_magnified(scene, {2, Crop{1, 1, 2147483647, 2}}), Error);
}

TEST_CASE("the figure of the fill rule matches its golden") {
  const Image image = render_magnified(load_scene(source_path("scenes/samples.json")), {40});
  CHECK(count_differences(image, load_image(source_path("docs/images/samples.png"))) == 0);
}

}  // namespace pinhole::test
