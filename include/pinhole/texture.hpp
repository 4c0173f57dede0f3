#pragma once

#include <array>
#include <cstdint>
#include <glm/mat3x2.hpp>
#include <memory>
#include <vector>

#include "pinhole/image.hpp"

namespace pinhole {

/// An image and its mipmaps, laid out for filtering.
class Texture {
 public:
  /// A texel and the one below it, so that two neighbours in memory are a 2×2 footprint.
  struct Column {
    Rgba8 upper;
    Rgba8 lower;
  };

  explicit Texture(const Image& image);

  /// The size of each mipmap level, down to 1×1.
  const std::vector<Size>& levels() const { return levels_; }
  /// A level holds (width + 2) × (height + 1) columns. They start at texel (−1, −1): the border
  /// repeats the opposite side.
  const Buffer<Column>& columns() const { return columns_; }
  const std::array<std::int32_t, 16>& first_columns() const { return first_columns_; }
  Rgba8 texel(int level, int x, int y) const;
  bool is_translucent() const { return is_translucent_; }

 private:
  std::vector<Size> levels_;
  std::array<std::int32_t, 16> first_columns_{};
  Buffer<Column> columns_;
  bool is_translucent_ = false;
};

enum class Wrap : std::uint8_t { repeat, clamp, mirror };
enum class Filter : std::uint8_t { nearest, linear };
enum class MipFilter : std::uint8_t { none, nearest, linear };

/// A texture and the way a surface reads it.
struct TextureMap {
  std::shared_ptr<const Texture> texture;
  Wrap wrap_u = Wrap::repeat;
  Wrap wrap_v = Wrap::repeat;
  Filter magnify = Filter::linear;
  Filter minify = Filter::linear;
  MipFilter mip = MipFilter::linear;
  int uv_set = 0;
  glm::mat3x2 texture_from_uv{1};
};

}  // namespace pinhole
