#include <doctest/doctest.h>

#include <future>

#include "pinhole/pinhole.hpp"
#include "support/paths.hpp"

namespace pinhole::test {

TEST_CASE("a scene built in code renders as its file does") {
  Scene scene{.size = {400, 300}, .camera = {Camera::Type::pixels}, .duration = 4};
  scene.objects.push_back(
      {.shape = "f",
       .transform = {translate(200, 150), rotate("30 + 360 * u"), translate(-50, -75)},
       .color = parse_color("#c84678")});
  const Image built = render(scene, 1.25);
  CHECK(built == render(load_scene(source_path("scenes/f-origin.json")), 1.25));
  CHECK(built != render(scene, 0));
}

TEST_CASE("renderers run at once, are reused, and give the same pixels with any options") {
  Scene scene = load_scene(source_path("scenes/triangles.json"));
  scene.size = {97, 61};
  const auto last_frame = [&](RenderOptions options) {
    Renderer renderer(scene, options);
    Image image;
    for (int frame = 0; frame <= 30; frame += 10) renderer.render_frame(frame, image);
    return image;
  };
  std::future<Image> other =
      std::async(std::launch::async, last_frame, RenderOptions{1, Simd::portable});
  const Image mine = last_frame({.threads = 2});
  CHECK(mine == other.get());
  CHECK(mine == render(scene, 0.5));
}

TEST_CASE("an image takes over enough pixels, and keeps them while their number stays") {
  constexpr Rgba8 kMark{1, 2, 3, 4};
  Image image({3, 2}, Channels::rgb, Buffer<Rgba8>(7, kMark));
  image.reshape({2, 3}, Channels::rgba);
  CHECK(image == Image({2, 3}, Channels::rgba, kMark));
  CHECK_THROWS_AS(Image({3, 2}, Channels::rgb, Buffer<Rgba8>(5, kMark)), Error);
}

TEST_CASE("a scene built in code is checked like a file") {
  CHECK_THROWS_WITH(render({.objects = {{.shape = "cube", .transform = {rotate("tt")}}}}),
                    doctest::Contains("objects[0].transform[0].rotate: unknown name 'tt'"));
  CHECK_THROWS_AS(render({.samples = 3}), Error);
  CHECK_THROWS_AS(render({.size = {0, 1}}), Error);
  CHECK_THROWS_AS(render({.objects = {{.transform = {{Step::Kind::rows, {1, 2}}}}}}), Error);
  Image image;
  CHECK(!Renderer(Scene()).render_time(0, image));
}

}  // namespace pinhole::test
