#include "image/indexed_image.hpp"

#include <algorithm>
#include <utility>

namespace pinhole {

IndexedImage::IndexedImage(Size size, std::vector<Rgba8> palette)
    : width_(size.width),
      palette_(std::move(palette)),
      quads_({(size.width + 3) / 4, size.height}, Channels::rgba) {
  for (int y = 0; y < size.height; ++y) quads_.row(y).back() = {};
}

Image IndexedImage::expanded() const {
  Image image(size(), Channels::rgb);
  for (int y = 0; y < image.height(); ++y) {
    std::ranges::transform(std::span(&quads_.row(y).front().r, width_), image.row(y).begin(),
                           [&](std::uint8_t index) { return palette_[index]; });
  }
  return image;
}

}  // namespace pinhole
