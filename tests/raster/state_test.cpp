#include <doctest/doctest.h>

#include <algorithm>

#include "pinhole/image_io.hpp"
#include "pinhole/render.hpp"
#include "raster/state_scene.hpp"
#include "support/paths.hpp"

namespace pinhole::test {

TEST_CASE("each depth range, front face and depth test gives llvmpipe's picture") {
  const Image reference = load_image(source_path("tests/reference/states.llvmpipe.png"));
  int top = 0;
  for (const RenderState& state : all_render_states()) {
    const Image image = render(parse_scene(state_scene(state)));
    int differing = 0;
    for (int y = 0; y < image.height(); ++y, ++top) {
      for (int x = 0; x < image.width(); ++x) differing += image.at(x, y) != reference.at(x, top);
    }
    INFO(state.depth_range, " ", state.front_face, " ", state.depth_test);
    // Where faces cross or are clipped, rounding may decide a pixel.
    CHECK(differing <= 2);
  }
  CHECK(top == reference.height());
}

}  // namespace pinhole::test
