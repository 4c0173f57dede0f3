#include "io/models/readers.hpp"
#include "pinhole/error.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    pinhole::References no_files;
    for (const pinhole::ModelClip& clip : pinhole::read_gltf({data, size}, no_files).clips) {
      clip.pose(clip.duration / 3);
    }
  } catch (const pinhole::Error&) {
    return 0;
  }
  return 0;
}
