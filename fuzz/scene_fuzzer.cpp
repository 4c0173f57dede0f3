#include "io/file.hpp"
#include "pinhole/error.hpp"
#include "pinhole/render.hpp"

// From a scene's text to its pixels, on a small image.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view text = pinhole::as_text({data, size});
  // Files have fuzzers of their own, and an escape could spell either key.
  for (const std::string_view unwanted : {"\"model\"", "\"texture\"", "\\u"}) {
    if (text.find(unwanted) != std::string_view::npos) return 0;
  }
  try {
    pinhole::Scene scene = pinhole::parse_scene(text);
    scene.size = {1 + scene.size.width % 67, 1 + scene.size.height % 67};
    pinhole::render(scene, 0.75, {.threads = 1});
  } catch (const pinhole::Error&) {
    return 0;
  }
  return 0;
}
