#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "pinhole/image.hpp"

namespace pinhole {

/// An opaque picture of few colours, at one byte a pixel.
class IndexedImage {
 public:
  IndexedImage() = default;
  /// The pixels start unset.
  IndexedImage(Size size, std::vector<Rgba8> palette);

  Size size() const { return {width_, quads_.height()}; }
  const std::vector<Rgba8>& palette() const { return palette_; }
  std::span<std::uint8_t> row(int y) {
    return {&quads_.at(0, y).r, static_cast<std::size_t>(width_)};
  }

  /// The indices four to a "pixel", with zeros to fill the last of each row.
  const Image& quads() const { return quads_; }
  Image expanded() const;

 private:
  int width_ = 0;
  std::vector<Rgba8> palette_;
  Image quads_;
};

}  // namespace pinhole
