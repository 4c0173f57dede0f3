#include <cstdlib>

#include "fuzzing.hpp"
#include "io/images/image_file.hpp"
#include "io/images/jpeg_changes.hpp"
#include "io/images/jpeg_rewrite.hpp"
#include "pinhole/error.hpp"

// JPEG, WebP, BMP and TGA, and ICC profiles. PNG has a fuzzer of its own.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace pinhole;
  const std::span bytes(data, size);
  read_icc_profile(bytes);
  return fuzz::attempt([&] {
    constexpr std::size_t kMostPixels = 1 << 20;  // A few bytes can rightly hold far more.
    if (encoded_image_size(bytes).area() > kMostPixels) return;
    if (image_format(bytes) == ImageFormat::jpeg && jpeg_changes({bytes, bytes})) {
      try {
        if (decode_jpeg_turbo(bytes) != decode_jpeg_rewritten(bytes)) std::abort();
      } catch (const Error&) {
        std::abort();  // What passes without being decoded must be whole.
      }
    }
    ImageFile image(bytes);
    for (int frame = 0; frame < image.frames(); ++frame) image.next_frame();
  });
}
