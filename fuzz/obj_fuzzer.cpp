#include "fuzzing.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return pinhole::fuzz::read_and_draw(pinhole::read_obj, {data, size});
}
