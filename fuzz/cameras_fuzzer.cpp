#include <cstdlib>

#include "fuzzing.hpp"
#include "pinhole/cameras.hpp"

// A transforms.json. What is accepted must draw, and be accepted again once written.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace pinhole;
  std::vector<PosedCamera> cameras;
  fuzz::attempt([&] {
    cameras = parse_cameras(as_text({data, size}), {8, 8});
    const Scene scene{
        .size = {8, 8}, .camera = cameras.front().camera(), .objects = {{.shape = "cube"}}};
    render(scene, 0, {.threads = 1});
  });
  if (!cameras.empty() && parse_cameras(cameras_json(cameras), {1, 1}).size() != cameras.size()) {
    std::abort();
  }
  return 0;
}
