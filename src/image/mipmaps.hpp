#pragma once

#include <array>
#include <cstdint>
#include <mutex>
#include <optional>
#include <vector>

#include "pinhole/texture.hpp"

namespace pinhole {

/// An image at every size down to 1×1, laid out for filtering.
class Mipmaps {
 public:
  /// A texel and the one below it, so that two neighbours in memory are a 2×2 footprint.
  struct Column {
    Rgba8 upper;
    Rgba8 lower;
  };

  explicit Mipmaps(const Image& image);

  const std::vector<Size>& levels() const { return levels_; }
  /// A level holds (width + 2) × (height + 1) columns. They start at texel (−1, −1): the border
  /// repeats the opposite side.
  const Buffer<Column>& columns() const { return columns_; }
  const std::array<std::int32_t, 16>& first_columns() const { return first_columns_; }

 private:
  std::vector<Size> levels_;
  std::array<std::int32_t, 16> first_columns_{};
  Buffer<Column> columns_;
};

class MipmapCache {
 public:
  std::once_flag made;
  std::optional<Mipmaps> mipmaps;
};

/// Made by the first caller, and kept with the texture.
const Mipmaps& mipmaps_of(const Texture& texture);

}  // namespace pinhole
