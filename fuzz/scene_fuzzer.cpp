#include "fuzzing.hpp"

// A scene's JSON, its colours, transforms and meshes, and the checks made before drawing.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace pinhole;
  return fuzz::attempt([&] { Renderer(fuzz::small_scene({data, size}), {.threads = 1}); });
}
