#include "io/models/readers.hpp"
#include "pinhole/error.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    pinhole::References no_files;
    pinhole::read_off({data, size}, no_files);
  } catch (const pinhole::Error&) {
    return 0;
  }
  return 0;
}
