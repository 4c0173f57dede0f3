#include "io/models/mtl_reader.hpp"
#include "pinhole/error.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    pinhole::read_mtl({data, size});
  } catch (const pinhole::Error&) {
    return 0;
  }
  return 0;
}
