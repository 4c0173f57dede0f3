#include "pinhole/image.hpp"

#include <algorithm>

#include "base/fail.hpp"

namespace pinhole {

Size checked_image_size(std::int64_t width, std::int64_t height) {
  if (std::min(width, height) < 1) fail("an image of {}x{} pixels is empty", width, height);
  if (std::max(width, height) > kMaxImageFileSide ||
      width * height > static_cast<std::int64_t>(kMaxImagePixels)) {
    fail("an image of {0}x{1} pixels: the limit is the area of {2}x{2}, and {3} on a side", width,
         height, kMaxImageSide, kMaxImageFileSide);
  }
  return {static_cast<int>(width), static_cast<int>(height)};
}

Image::Image(Size size, Channels channels, Rgba8 fill) : Image(size, channels) {
  std::ranges::fill(pixels_, fill);
}

Image::Image(Size size, Channels channels, Buffer<Rgba8> pixels)
    : size_(checked_image_size(size.width, size.height)),
      channels_(channels),
      pixels_(std::move(pixels)) {
  if (pixels_.size() < size.area()) {
    fail("{} pixels are too few for an image of {}x{}", pixels_.size(), size.width, size.height);
  }
  pixels_.resize(size.area());
}

void Image::reshape(Size size, Channels channels) {
  size_ = checked_image_size(size.width, size.height);
  channels_ = channels;
  if (size.area() > pixels_.capacity()) pixels_.clear();  // Or growing would copy them.
  pixels_.resize(size.area());
}

}  // namespace pinhole
