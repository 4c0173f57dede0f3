#include <doctest/doctest.h>

#include <atomic>
#include <chrono>
#include <thread>

#include "base/fail.hpp"
#include "io/video/video_format.hpp"
#include "pinhole/render.hpp"
#include "render/frame_sequence.hpp"

namespace pinhole::test {
namespace {

/// Large enough to be drawn in several tasks.
Scene spinning_scene() {
  return parse_scene(R"({"size": [300, 200], "animation": {"duration": 2},
    "objects": [{"mesh": "f-solid", "transform": [{"rotate_y": "90 * t"}]}]})");
}

std::vector<Moment> all_moments(const PreparedScene& scene) {
  std::vector<Moment> moments(scene.frame_count());
  for (std::size_t frame = 0; frame < moments.size(); ++frame) {
    moments[frame] = scene.at_frame(frame);
  }
  return moments;
}

}  // namespace

TEST_CASE("frames arrive in order, and rendering waits for a slow reader") {
  const PreparedScene scene(spinning_scene());
  const std::vector<Moment> moments = all_moments(scene);
  std::atomic<int> encoded = 0;
  int delivered = 0;
  const auto encode = [&](const RenderedFrame& frame, Buffer<std::uint8_t>& bytes) {
    if (frame.index % 7 == 0) std::this_thread::sleep_for(std::chrono::milliseconds(2));
    bytes.resize(1);
    bytes[0] = frame.index;
    ++encoded;
  };
  const auto deliver = [&](std::span<const std::uint8_t> bytes) {
    if (delivered == 3) std::this_thread::sleep_for(std::chrono::milliseconds(30));
    CHECK(encoded - delivered <= 2 * usable_threads());
    CHECK(bytes[0] == delivered++);
  };
  render_sequence(scene, best_simd(), {"scene", moments, encode, deliver});
  CHECK(delivered == 60);
}

TEST_CASE("a failure stops the sequence and spoils no frame in flight") {
  const PreparedScene scene(spinning_scene());
  const std::vector<Moment> moments = all_moments(scene);
  Renderer renderer(spinning_scene());
  std::vector<Image> expected(moments.size());
  for (std::size_t frame = 0; frame < expected.size(); ++frame) {
    renderer.render_frame(frame, expected[frame]);
  }

  for (std::size_t failing = 0; failing < 20; ++failing) {
    std::atomic<int> spoiled = 0;
    std::size_t delivered = 0;
    const auto encode = [&](const RenderedFrame& frame, Buffer<std::uint8_t>& /*bytes*/) {
      if (frame.image != expected[frame.index]) ++spoiled;
      if (frame.index == failing || frame.index == failing + 2) fail("{}", frame.index);
    };
    const auto deliver = [&](std::span<const std::uint8_t> /*bytes*/) { ++delivered; };
    CHECK_THROWS_WITH(render_sequence(scene, best_simd(), {"scene", moments, encode, deliver}),
                      std::to_string(failing).c_str());
    CHECK(spoiled == 0);
    CHECK(delivered == failing);
  }
}

TEST_CASE("a frame rate becomes the nearest fraction of 16-bit numbers") {
  CHECK(nearest_frame_rate(60) == FrameRate{60, 1});
  CHECK(nearest_frame_rate(12.5) == FrameRate{25, 2});
  CHECK(nearest_frame_rate(29.97) == FrameRate{2997, 100});
  CHECK(nearest_frame_rate(29.97002997) == FrameRate{30000, 1001});
  CHECK(nearest_frame_rate(0.001) == FrameRate{1, 1000});
  CHECK(nearest_frame_rate(1e-9) == FrameRate{1, 65535});
}

}  // namespace pinhole::test
