#include "light/shadow_map.hpp"

#include <algorithm>

#include "base/parallel.hpp"

namespace pinhole {
namespace {

using Band = ShadowMap::Band;
constexpr int kBorder = ShadowMap::kBorder;

/// The standard deviation of a band's blur, filtering included, in its own texels.
constexpr float kBlur = 0.9F;
constexpr int kLeastSide = 16;
constexpr std::size_t kMapRowsPerTask = 256;

glm::vec3* row_of(glm::vec3* texels, const Band& band, int y) {
  return texels + band.first + static_cast<std::ptrdiff_t>(y) * band.size.width;
}

/// Weights of 1, 2, 1 each way. The outermost texels stay empty.
void blur(glm::vec3* texels, const Band& band) {
  const int floats = 3 * band.size.width;
  std::vector<float> above(floats, 0);
  std::vector<float> sums(floats);
  for (int y = 1; y + 1 < band.size.height; ++y) {
    float* const row = &row_of(texels, band, y)->x;
    for (int k = 0; k < floats; ++k) {
      sums[k] = (above[k] + row[k + floats]) + 2 * row[k];
      above[k] = row[k];
    }
    for (int k = 3; k < floats - 3; ++k) {
      row[k] = ((sums[k - 3] + sums[k + 3]) + 2 * sums[k]) * (1.0F / 16);
    }
  }
}

/// Averages squares of `ratio` texels, counted from the corner inside the border.
void shrink(glm::vec3* texels, const Band& from, const Band& to, int ratio) {
  const float share = 1.0F / static_cast<float>(ratio * ratio);
  // Each row and column of `to` takes those up to this one.
  const auto end_of = [&](int at, int side) {
    return std::min((at + 1 - kBorder) * ratio + kBorder, side - 1);
  };
  std::vector<glm::vec3> sums(from.size.width);
  for (int y = 1, row = 1; row + 1 < from.size.height; ++y) {
    std::ranges::fill(sums, glm::vec3(0));
    for (; row < end_of(y, from.size.height); ++row) {
      const float* const source = &row_of(texels, from, row)->x;
      float* const sum = &sums[0].x;
      for (int k = 0; k < 3 * from.size.width; ++k) sum[k] += source[k];
    }
    for (int x = 1, column = 1; column + 1 < from.size.width; ++x) {
      glm::vec3 sum(0);
      for (; column < end_of(x, from.size.width); ++column) sum += sums[column];
      row_of(texels, to, y)[x] = sum * share;
    }
  }
}

/// A row of the first band, from two of the depths.
void set_moments(const float* depths, int width, float scale, float offset,
                 std::vector<float>& scratch, glm::vec3* row) {
  float* const covers = scratch.data();
  float* const sums = covers + width;
  float* const squares = sums + width;
  for (int x = 0; x < width; ++x) {
    const float upper = depths[x] * scale + offset;
    const float lower = depths[x + width] * scale + offset;
    const float upper_cover = static_cast<float>(depths[x] > 0) / 4;
    const float lower_cover = static_cast<float>(depths[x + width] > 0) / 4;
    covers[x] = upper_cover + lower_cover;
    sums[x] = upper_cover * upper + lower_cover * lower;
    squares[x] = upper_cover * upper * upper + lower_cover * lower * lower;
  }
  for (int x = 0; x < width; x += 2) {
    *row++ = {covers[x] + covers[x + 1], sums[x] + sums[x + 1], squares[x] + squares[x + 1]};
  }
}

}  // namespace

void ShadowMap::fill(std::span<const float> depths, Size depths_size, float scale, float offset,
                     float spread, int ratio) {
  size = {depths_size.width / 2, depths_size.height / 2};
  const int longest = std::max(size.width, size.height);
  bands.clear();
  std::size_t count = 0;
  for (int texel = 1;; texel *= ratio) {
    const auto side = [&](int first) { return (first + texel - 1) / texel + 2 * kBorder; };
    const Band& band =
        bands.emplace_back(Band{static_cast<std::int32_t>(count),
                                {side(size.width), side(size.height)},
                                static_cast<float>(texel),
                                kBlur * static_cast<float>(texel) / std::max(spread, 1e-9F)});
    count += band.size.area();
    if (band.distance > static_cast<float>(longest) || longest / texel < kLeastSide) break;
  }
  // One more, since a texel is read as four floats.
  texels.assign(count + 1, glm::vec3(0));

  parallel_ranges(size.height, kMapRowsPerTask, [&](int begin, int end) {
    std::vector<float> scratch(std::size_t{3} * depths_size.width);
    for (int y = begin; y < end; ++y) {
      set_moments(&depths[static_cast<std::size_t>(2 * y) * depths_size.width], depths_size.width,
                  scale, offset, scratch, row_of(texels.data(), bands[0], y + kBorder) + kBorder);
    }
  });
  for (std::size_t k = 0; k < bands.size(); ++k) {
    if (k > 0) shrink(texels.data(), bands[k - 1], bands[k], ratio);
    blur(texels.data(), bands[k]);
  }
}

}  // namespace pinhole
