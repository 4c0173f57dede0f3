#include "image/mipmaps.hpp"

#include <algorithm>
#include <array>

#include "base/parallel.hpp"

namespace pinhole {
namespace {

constexpr std::size_t kRowsPerTask = 128;

Size halved(Size size) {
  return {std::max(size.width / 2, 1), std::max(size.height / 2, 1)};
}

/// The source texels under one texel of the next level, and their shares out of `total`. An odd
/// side spreads over three, so that no row or column is lost.
struct Footprint {
  int first;
  std::array<std::uint32_t, 3> weights;
  int count;
  std::uint32_t total;
};

Footprint footprint(int at, int source_side) {
  if (source_side == 1) return {0, {1}, 1, 1};
  if (source_side % 2 == 0) return {2 * at, {1, 1}, 2, 2};
  const auto half = static_cast<std::uint32_t>(source_side / 2);
  return {2 * at, {half - at, half, at + 1U}, 3, 2 * half + 1};
}

Rgba8 average(const Image& source, const Footprint& across, const Footprint& down) {
  std::array<std::uint64_t, 4> sum{};
  for (int j = 0; j < down.count; ++j) {
    for (int i = 0; i < across.count; ++i) {
      const Rgba8 texel = source.at(across.first + i, down.first + j);
      const std::uint64_t weight = across.weights[i] * down.weights[j];
      sum = {sum[0] + texel.r * weight, sum[1] + texel.g * weight, sum[2] + texel.b * weight,
             sum[3] + texel.a * weight};
    }
  }
  const std::uint64_t total = across.total * down.total;
  const auto mean = [&](int channel) {
    const std::uint64_t rounded = sum[channel] + total / 2;
    return static_cast<std::uint8_t>(total == 4 ? rounded >> 2 : rounded / total);
  };
  return {mean(0), mean(1), mean(2), mean(3)};
}

Image next_level(const Image& source) {
  Image half(halved(source.size()), source.channels());
  parallel_ranges(half.height(), kRowsPerTask, [&](std::size_t begin, std::size_t end) {
    for (int y = static_cast<int>(begin); y < static_cast<int>(end); ++y) {
      const Footprint down = footprint(y, source.height());
      for (int x = 0; x < half.width(); ++x) {
        half.at(x, y) = average(source, footprint(x, source.width()), down);
      }
    }
  });
  return half;
}

void store_columns(const Image& image, Mipmaps::Column* columns) {
  const int width = image.width();
  const int height = image.height();
  parallel_ranges(height + 1, kRowsPerTask, [&](std::size_t begin, std::size_t end) {
    for (int y = static_cast<int>(begin); y < static_cast<int>(end); ++y) {
      const auto upper = image.row((y + height - 1) % height);
      const auto lower = image.row(y % height);
      Mipmaps::Column* row = columns + static_cast<std::size_t>(y) * (width + 2);
      for (int x = 0; x < width; ++x) row[x + 1] = {upper[x], lower[x]};
      row[0] = row[width];
      row[width + 1] = row[1];
    }
  });
}

}  // namespace

Texture::Texture(Image image)
    : image_(std::move(image)),
      is_translucent_(image_.channels() == Channels::rgba &&
                      std::ranges::any_of(image_.pixels(), [](Rgba8 t) { return t.a != 255; })),
      cache_(std::make_unique<MipmapCache>()) {}

Texture::~Texture() = default;

Mipmaps::Mipmaps(const Image& image) {
  std::size_t count = 0;
  for (Size size = image.size();; size = halved(size)) {
    first_columns_[levels_.size()] = static_cast<std::int32_t>(count);
    levels_.push_back(size);
    count += Size{size.width + 2, size.height + 1}.area();
    if (size.area() <= 1) break;
  }
  columns_.resize(count);

  store_columns(image, columns_.data());
  Image level;
  for (std::size_t index = 1; index < levels_.size(); ++index) {
    level = next_level(index == 1 ? image : level);
    store_columns(level, &columns_[first_columns_[index]]);
  }
}

const Mipmaps& mipmaps_of(const Texture& texture) {
  MipmapCache& cache = texture.cache();
  std::call_once(cache.made, [&] { cache.mipmaps.emplace(texture.image()); });
  return *cache.mipmaps;
}

}  // namespace pinhole
