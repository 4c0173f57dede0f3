#include "fuzzing.hpp"

// From a scene's text to its pixels.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace pinhole;
  return fuzz::attempt([&] {
    Scene scene = fuzz::small_scene({data, size});
    if (size % 4 == 0) scene.renderer = RendererKind::canvas;
    scene.camera.turntable = size % 16 == 1;
    render(scene, 0.75, {.threads = 1});
  });
}
