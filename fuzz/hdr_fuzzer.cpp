#include "io/environments/radiance_file.hpp"
#include "pinhole/error.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    pinhole::RadianceImage image = pinhole::decode_radiance({data, size});
    // Prefiltering takes as long for any small image, so only some are taken that far.
    if (size % 16 == 0) pinhole::Environment{std::move(image)};
  } catch (const pinhole::Error&) {
  }
  return 0;
}
