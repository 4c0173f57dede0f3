#include <doctest/doctest.h>

#include <algorithm>

#include "pinhole/render.hpp"
#include "support/program.hpp"

namespace pinhole::test {

TEST_CASE("the pipeline on one screen draws pinhole's pixels") {
  const Image image = render(load_scene(source_path("examples/pipeline/scene.json")));
  std::string expected = "P6\n320 240\n255\n";
  for (const Rgba8 pixel : image.pixels()) {
    expected.append(&reinterpret_cast<const char&>(pixel), 3);
  }
  CHECK((run(TemporaryFolder(), "pipeline_example").out == expected));
  CHECK(std::ranges::count(read_text(source_path("examples/pipeline/pipeline.cpp")), '\n') <= 100);
}

}  // namespace pinhole::test
