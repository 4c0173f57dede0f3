#include "pinhole/image.hpp"

#include <algorithm>

#include "core/fail.hpp"

namespace pinhole {

Image::Image(Size size, Channels channels, Rgba8 fill) : Image(size, channels) {
  std::ranges::fill(pixels_, fill);
}

void Image::reshape(Size size, Channels channels) {
  if (std::min(size.width, size.height) < 1 || std::max(size.width, size.height) > kMaxImageSide) {
    fail("an image of {}x{} pixels: each side must be from 1 to {}", size.width, size.height,
         kMaxImageSide);
  }
  size_ = size;
  channels_ = channels;
  pixels_.clear();
  pixels_.resize(size.area());
}

}  // namespace pinhole
