#pragma once

#include <cstdint>

#include "pinhole/image.hpp"

namespace pinhole {

/// What is averaged when an image is halved.
enum class Encoding : std::uint8_t {
  as_stored,
  srgb,  ///< The light that its colours stand for.
};

/// Rounded down, but not below 1.
Size halved(Size size);
/// Each pixel is the mean of those under it.
Image halved(const Image& image, Encoding encoding);

}  // namespace pinhole
