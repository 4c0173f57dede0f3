#pragma once

#include <cstdint>

#include "pinhole/image.hpp"

namespace pinhole {

struct Rgba16 {
  std::uint16_t r;
  std::uint16_t g;
  std::uint16_t b;
  std::uint16_t a;

  bool operator==(const Rgba16&) const = default;
};

/// An image with all the precision that its file had.
struct StoredImage {
  Image image;               ///< Rounded to 8 bits.
  Buffer<Rgba16> deep = {};  ///< The same pixels if the file has 16 bits a sample, else empty.
};

}  // namespace pinhole
