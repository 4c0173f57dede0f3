#include "fuzzing.hpp"
#include "io/models/mtl_reader.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return pinhole::fuzz::attempt([&] { pinhole::read_mtl({data, size}); });
}
