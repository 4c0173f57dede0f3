#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "pinhole/buffer.hpp"
#include "pinhole/color.hpp"

namespace pinhole {

/// The longest side of a render or a texture.
inline constexpr int kMaxImageSide = 16384;
/// Any other image is limited by its area, up to a side that no program writes.
inline constexpr std::size_t kMaxImagePixels = std::size_t{kMaxImageSide} * kMaxImageSide;
inline constexpr int kMaxImageFileSide = 1'000'000;

struct Size {
  int width = 0;
  int height = 0;

  std::size_t area() const { return static_cast<std::size_t>(width) * height; }
  bool operator==(const Size&) const = default;
};

/// The size, if an Image can have it. Throws Error otherwise.
Size checked_image_size(std::int64_t width, std::int64_t height);

/// Whether an image's alpha channel means anything. Without one, every alpha is 255.
enum class Channels { rgb, rgba };

/// 8-bit pixels in rows from the top, without padding.
class Image {
 public:
  Image() = default;
  /// The pixels start unset. Throws Error for a size that `checked_image_size` refuses.
  Image(Size size, Channels channels) { reshape(size, channels); }
  Image(Size size, Channels channels, Rgba8 fill);
  /// Takes over the memory, whose first `size.area()` pixels become the image.
  Image(Size size, Channels channels, Buffer<Rgba8> pixels);

  /// Keeps the memory where it can, so that a sequence of frames allocates once. The pixels are
  /// unset, unless their number is the same.
  void reshape(Size size, Channels channels);

  Size size() const { return size_; }
  int width() const { return size_.width; }
  int height() const { return size_.height; }
  Channels channels() const { return channels_; }

  std::span<Rgba8> pixels() { return pixels_; }
  std::span<const Rgba8> pixels() const { return pixels_; }
  std::span<Rgba8> row(int y) { return pixels().subspan(offset(y), size_.width); }
  std::span<const Rgba8> row(int y) const { return pixels().subspan(offset(y), size_.width); }
  Rgba8& at(int x, int y) { return row(y)[x]; }
  Rgba8 at(int x, int y) const { return row(y)[x]; }

  bool operator==(const Image&) const = default;

 private:
  std::size_t offset(int y) const { return static_cast<std::size_t>(y) * size_.width; }

  Size size_;
  Channels channels_ = Channels::rgb;
  Buffer<Rgba8> pixels_;
};

}  // namespace pinhole
