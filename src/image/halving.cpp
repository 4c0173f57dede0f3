#include "image/halving.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "base/parallel.hpp"

namespace pinhole {
namespace {

constexpr std::size_t kHalvedRowsPerTask = 128;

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

template <class Levels>
Rgba8 average(const Rgba8* source, std::ptrdiff_t stride, const Footprint& across,
              const Footprint& down, const Levels& levels) {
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

/// The usual case: `average` over squares of four. Two channels share a word, and the compiler
/// takes several words at once.
void average_squares(const Rgba8* __restrict upper, const Rgba8* __restrict lower,
                     std::span<Rgba8> row, const StoredLevels& /*levels*/) {
  constexpr std::uint32_t kEven = 0x00FF00FF;
  for (std::size_t x = 0; x < row.size(); ++x) {
    std::uint32_t even = 0x00020002;
    std::uint32_t odd = even;
    for (const Rgba8* texel :
         {&upper[2 * x], &upper[2 * x + 1], &lower[2 * x], &lower[2 * x + 1]}) {
      std::uint32_t word = 0;
      std::memcpy(&word, texel, sizeof word);
      even += word & kEven;
      odd += word >> 8 & kEven;
    }
    const std::uint32_t mean = (even >> 2 & kEven) | (odd >> 2 & kEven) << 8;
    std::memcpy(static_cast<void*>(&row[x]), &mean, sizeof mean);
  }
}

void average_squares(const Rgba8* __restrict upper, const Rgba8* __restrict lower,
                     std::span<Rgba8> row, const LinearLevels& levels) {
  for (Rgba8& texel : row) {
    const auto mean = [&](std::uint8_t Rgba8::*channel, const auto& as) {
      return as.encode((as.decode(upper[0].*channel) + as.decode(upper[1].*channel) +
                        as.decode(lower[0].*channel) + as.decode(lower[1].*channel) + 2) /
                       4);
    };
    texel = {mean(&Rgba8::r, levels), mean(&Rgba8::g, levels), mean(&Rgba8::b, levels),
             mean(&Rgba8::a, StoredLevels())};
    upper += 2;
    lower += 2;
  }
}

template <class Levels>
Image halved_in(const Image& source, const Levels& levels) {
  const Size from = source.size();
  Image half(halved(from), source.channels());
  parallel_ranges(half.height(), kHalvedRowsPerTask, [&](int begin, int end) {
    const Rgba8* const texels = source.pixels().data();
    const int width = half.width();
    for (int y = begin; y < end; ++y) {
      Rgba8* const row = half.row(y).data();
      if (from.width % 2 == 0 && from.height % 2 == 0) {
        average_squares(source.row(2 * y).data(), source.row(2 * y + 1).data(), half.row(y),
                        levels);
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

}  // namespace

Size halved(Size size) {
  return {std::max(size.width / 2, 1), std::max(size.height / 2, 1)};
}

Image halved(const Image& image, Encoding encoding) {
  if (encoding == Encoding::as_stored) return halved_in(image, StoredLevels());
  static const LinearLevels linear;
  return halved_in(image, linear);
}

}  // namespace pinhole
