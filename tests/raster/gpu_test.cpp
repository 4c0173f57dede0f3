#include <doctest/doctest.h>

#include <sstream>

#include "pinhole/compare.hpp"
#include "pinhole/image_io.hpp"
#include "pinhole/render.hpp"
#include "support/paths.hpp"

namespace pinhole::test {
namespace {

namespace fs = std::filesystem;

void check_against_gpu(const fs::path& image, const fs::path& scene_file, double seconds,
                       int samples) {
  CAPTURE(image);
  Scene scene = load_scene(scene_file);
  scene.samples = samples;
  const bool exact = image.filename() == "fill-rule.gpu1.png";
  const Comparison comparison =
      compare_images(load_image(image), render(scene, seconds), {.tolerance = exact ? 0 : 2});
  CHECK(comparison.differing_pixels <= (exact ? 0 : scene.size.area() / 10'000));
}

}  // namespace

TEST_CASE("the example scenes match a GPU's pictures") {
  std::istringstream cases(read_text(source_path("tests/reference/cases.tsv")));
  std::string image, scene, renderer;
  double seconds = 0;
  int samples = 0;
  int checked = 0;
  std::getline(cases, image);
  while (cases >> image >> scene >> seconds >> renderer >> samples) {
    if (renderer != "pipeline") continue;
    check_against_gpu(source_path("tests/reference") / image, source_path("scenes") / scene,
                      seconds, samples);
    ++checked;
  }
  CHECK(checked == 22);
}

TEST_CASE("a lit OBJ model matches a GPU's pictures" * needs_shared("data/models/spot")) {
  check_against_gpu(shared_path("reference/spot.gpu1.png"), shared_path("scenes/spot.json"), 0, 1);
  check_against_gpu(shared_path("reference/spot.gpu4.png"), shared_path("scenes/spot.json"), 0, 4);
}

}  // namespace pinhole::test
