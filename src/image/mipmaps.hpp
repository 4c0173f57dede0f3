#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <span>
#include <vector>

#include "image/halving.hpp"
#include "pinhole/texture.hpp"

namespace pinhole {

/// An image at every size down to 1×1. The first thread to ask for a level makes it and all coarser
/// ones, while any others wait.
class Mipmaps {
 public:
  /// A texel and the one below it, so that two neighbours in memory are a 2×2 footprint.
  struct Column {
    Rgba8 upper;
    Rgba8 lower;
  };
  enum class Layout : std::uint8_t { rows, columns };

  Mipmaps(TextureStore& source, Size size, Encoding encoding);

  Encoding encoding() const { return encoding_; }
  const std::vector<Size>& levels() const { return levels_; }

  /// Level 0 is the texture's own image.
  const Image& level(int index) const {
    need(Layout::rows, index);
    return *rows_[index];
  }

  /// The levels from `finest` on, laid out for filtering; the others are unset. A level holds
  /// (width + 2) × (height + 1) columns. They start at texel (−1, −1): the border repeats the
  /// opposite side.
  const Buffer<Column>& columns(int finest = 0) const {
    need(Layout::columns, finest);
    return columns_;
  }
  const std::array<std::int32_t, 16>& first_columns() const { return first_columns_; }

  /// The finest level that exists so far, or the number of levels if none does.
  int finest_made(Layout layout) const {
    return finest_[static_cast<int>(layout)].load(std::memory_order_acquire);
  }
  /// Makes the levels from `finest` on, unless they exist.
  void need(Layout layout, int finest) const {
    if (finest < finest_made(layout)) make(layout, finest);
  }

 private:
  void make(Layout layout, int finest) const;

  TextureStore& source_;
  Encoding encoding_;
  std::vector<Size> levels_;
  std::array<std::int32_t, 16> first_columns_{};
  std::size_t column_count_ = 0;

  mutable std::mutex making_;
  mutable std::array<std::atomic<int>, 2> finest_;
  mutable std::array<const Image*, 16> rows_{};
  mutable std::array<Image, 16> halves_;
  mutable Buffer<Column> columns_;
};

/// They are kept with the texture. This makes no level.
const Mipmaps& mipmaps_of(const Texture& texture, Encoding encoding);

/// Texels from all over the image, for an estimate of its mean.
std::span<const Rgba8> spread_texels(const Texture& texture);

}  // namespace pinhole
