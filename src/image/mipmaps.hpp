#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "pinhole/texture.hpp"

namespace pinhole {

/// What is averaged when an image is halved.
enum class Encoding : std::uint8_t {
  as_stored,
  srgb,  ///< The light that its colours stand for.
};

/// An image at every size down to 1×1, laid out for filtering.
class Mipmaps {
 public:
  /// A texel and the one below it, so that two neighbours in memory are a 2×2 footprint.
  struct Column {
    Rgba8 upper;
    Rgba8 lower;
  };

  Mipmaps(const Image& image, Encoding encoding);

  Encoding encoding() const { return encoding_; }

  const std::vector<Size>& levels() const { return levels_; }
  /// A level holds (width + 2) × (height + 1) columns. They start at texel (−1, −1): the border
  /// repeats the opposite side.
  const Buffer<Column>& columns() const { return columns_; }
  const std::array<std::int32_t, 16>& first_columns() const { return first_columns_; }

 private:
  Encoding encoding_;
  std::vector<Size> levels_;
  std::array<std::int32_t, 16> first_columns_{};
  Buffer<Column> columns_;
};

class MipmapCache {
 public:
  struct Entry {
    std::atomic<const Mipmaps*> made = nullptr;
    std::mutex making;
    std::unique_ptr<const Mipmaps> owner;
  };

  Entry& operator[](Encoding encoding) { return entries_[static_cast<int>(encoding)]; }

 private:
  std::array<Entry, 2> entries_;
};

/// Made by the first caller while any others wait, and kept with the texture.
const Mipmaps& mipmaps_of(const Texture& texture, Encoding encoding);
/// Null until then.
const Mipmaps* made_mipmaps(const Texture& texture, Encoding encoding);

}  // namespace pinhole
