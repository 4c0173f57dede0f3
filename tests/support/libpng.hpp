#pragma once

#include <png.h>

#include <span>
#include <vector>

#include "os/file.hpp"
#include "pinhole/stored_image.hpp"
#include "support/random.hpp"

// libpng as the outside reference for PNG files. It aborts on a file that it finds corrupt.
namespace pinhole::test {

/// Every sample scaled to 16 bits, with no gamma applied.
std::vector<Rgba16> libpng_samples(std::span<const std::uint8_t> file);

struct PngKind {
  int color_type = PNG_COLOR_TYPE_RGB;
  int depth = 8;
  bool interlaced = false;
  bool transparency = false;
};

/// Random samples, with stretches that repeat the row above, and filters that change at random.
Bytes libpng_random_file(Size size, PngKind kind, Random& random);

}  // namespace pinhole::test
