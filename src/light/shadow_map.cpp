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
  const auto place = [&](int at) { return (at - kBorder + ratio) / ratio + kBorder - 1; };
  std::vector<int> columns(from.size.width);
  for (int x = 0; x < from.size.width; ++x) columns[x] = place(x);
  for (int y = 1; y + 1 < from.size.height; ++y) {
    const glm::vec3* const source = row_of(texels, from, y);
    glm::vec3* const sums = row_of(texels, to, place(y));
    for (int x = 1; x + 1 < from.size.width; ++x) sums[columns[x]] += source[x] * share;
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
    for (int y = begin; y < end; ++y) {
      glm::vec3* const row = row_of(texels.data(), bands[0], y + kBorder) + kBorder;
      const float* const upper = &depths[static_cast<std::size_t>(2 * y) * depths_size.width];
      const float* const lower = upper + depths_size.width;
      const auto moments = [&](float depth) {
        const float covered = depth > 0 ? 0.25F : 0;
        const float z = depth * scale + offset;
        return glm::vec3(covered, covered * z, covered * z * z);
      };
      for (int x = 0; x < size.width; ++x) {
        row[x] = (moments(upper[2 * x]) + moments(upper[2 * x + 1])) +
                 (moments(lower[2 * x]) + moments(lower[2 * x + 1]));
      }
    }
  });
  for (std::size_t k = 0; k < bands.size(); ++k) {
    if (k > 0) shrink(texels.data(), bands[k - 1], bands[k], ratio);
    blur(texels.data(), bands[k]);
  }
}

}  // namespace pinhole
