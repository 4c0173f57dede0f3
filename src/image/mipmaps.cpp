#include "image/mipmaps.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/fail.hpp"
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

struct StoredLevels {
  static std::uint32_t decode(std::uint8_t level) { return level; }
  static std::uint8_t encode(std::uint32_t value) { return static_cast<std::uint8_t>(value); }
};

/// Between sRGB levels and linear light out of 2¹⁴, in which the darkest levels are 5 apart.
class LinearLevels {
 public:
  LinearLevels() {
    constexpr double kFull = kSteps - 1;
    std::size_t next = 0;
    for (int level = 0; level < 256; ++level) {
      light_[level] =
          static_cast<std::uint16_t>(std::lround(linear_from_srgb(level / 255.0) * kFull));
      const double halfway = linear_from_srgb((level + 0.5) / 255) * kFull;
      for (; next < kSteps && static_cast<double>(next) < halfway; ++next) levels_[next] = level;
    }
  }

  std::uint32_t decode(std::uint8_t level) const { return light_[level]; }
  std::uint8_t encode(std::uint32_t light) const { return levels_[light]; }

 private:
  static constexpr std::size_t kSteps = 1 << 14;
  std::array<std::uint16_t, 256> light_{};
  std::array<std::uint8_t, kSteps> levels_{};
};

/// Inlined, so that the usual square of four costs no loop and no division.
template <class Levels>
[[gnu::always_inline]] inline Rgba8 average(const Rgba8* source, std::ptrdiff_t stride,
                                            const Footprint& across, const Footprint& down,
                                            const Levels& levels) {
  std::array<std::uint64_t, 4> sum{};
  for (int j = 0; j < down.count; ++j) {
    for (int i = 0; i < across.count; ++i) {
      const Rgba8& texel = source[(down.first + j) * stride + across.first + i];
      const std::uint64_t weight = across.weights[i] * down.weights[j];
      sum = {sum[0] + levels.decode(texel.r) * weight, sum[1] + levels.decode(texel.g) * weight,
             sum[2] + levels.decode(texel.b) * weight, sum[3] + texel.a * weight};
    }
  }
  const std::uint64_t total = across.total * down.total;
  const auto mean = [&](int c) { return static_cast<std::uint32_t>((sum[c] + total / 2) / total); };
  return {levels.encode(mean(0)), levels.encode(mean(1)), levels.encode(mean(2)),
          StoredLevels::encode(mean(3))};
}

template <class Levels>
Image next_level(const Image& source, const Levels& levels) {
  const Size from = source.size();
  Image half(halved(from), source.channels());
  parallel_ranges(half.height(), kRowsPerTask, [&](int begin, int end) {
    const Rgba8* const texels = source.pixels().data();
    const int width = half.width();
    for (int y = begin; y < end; ++y) {
      Rgba8* const row = half.row(y).data();
      if (from.width % 2 == 0 && from.height % 2 == 0) {
        for (int x = 0; x < width; ++x) {
          row[x] = average(texels, from.width, footprint(x, 2), footprint(y, 2), levels);
        }
        continue;
      }
      const Footprint down = footprint(y, from.height);
      for (int x = 0; x < width; ++x) {
        row[x] = average(texels, from.width, footprint(x, from.width), down, levels);
      }
    }
  });
  return half;
}

Image next_level(const Image& source, Encoding encoding) {
  if (encoding == Encoding::as_stored) return next_level(source, StoredLevels());
  static const LinearLevels linear;
  return next_level(source, linear);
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
      cache_(std::make_unique<MipmapCache>()) {
  if (std::max(image_.width(), image_.height()) > kMaxImageSide) {
    fail("a texture of {}x{} pixels: each side must be from 1 to {}", image_.width(),
         image_.height(), kMaxImageSide);
  }
}

Texture::~Texture() = default;

Mipmaps::Mipmaps(const Image& image, Encoding encoding) : encoding_(encoding) {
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
    level = next_level(index == 1 ? image : level, encoding);
    store_columns(level, &columns_[first_columns_[index]]);
  }
}

const Mipmaps& mipmaps_of(const Texture& texture, Encoding encoding) {
  MipmapCache::Entry& entry = texture.cache()[encoding];
  const std::lock_guard lock(entry.making);
  if (!entry.owner) entry.owner = std::make_unique<Mipmaps>(texture.image(), encoding);
  return *(entry.made = entry.owner.get());
}

const Mipmaps* made_mipmaps(const Texture& texture, Encoding encoding) {
  return texture.cache()[encoding].made;
}

}  // namespace pinhole
