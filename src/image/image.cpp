#include "pinhole/image.hpp"

#include <algorithm>

#include "base/fail.hpp"

namespace pinhole {
namespace {

Size checked(Size size) {
  if (std::min(size.width, size.height) < 1 || std::max(size.width, size.height) > kMaxImageSide) {
    fail("an image of {}x{} pixels: each side must be from 1 to {}", size.width, size.height,
         kMaxImageSide);
  }
  return size;
}

}  // namespace

Image::Image(Size size, Channels channels, Rgba8 fill) : Image(size, channels) {
  std::ranges::fill(pixels_, fill);
}

Image::Image(Size size, Channels channels, Buffer<Rgba8> pixels)
    : size_(checked(size)), channels_(channels), pixels_(std::move(pixels)) {
  if (pixels_.size() < size.area()) {
    fail("{} pixels are too few for an image of {}x{}", pixels_.size(), size.width, size.height);
  }
  pixels_.resize(size.area());
}

void Image::reshape(Size size, Channels channels) {
  size_ = checked(size);
  channels_ = channels;
  if (size.area() > pixels_.capacity()) pixels_.clear();  // Or growing would copy them.
  pixels_.resize(size.area());
}

}  // namespace pinhole
