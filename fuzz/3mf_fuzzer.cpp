#include "unpacking.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace pinhole;
  return fuzz::read_and_draw(fuzz::read_little<read_3mf>, {data, size});
}
