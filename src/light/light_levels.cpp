#include "light/light_levels.hpp"

#include <algorithm>

#include "base/parallel.hpp"

namespace pinhole {
namespace {

constexpr std::size_t kRowsPerTask = 64;

/// `pixel(x, y)` for every pixel.
template <class Pixel>
FloatImage generated(Size size, const Pixel& pixel) {
  FloatImage image(size);
  parallel_ranges(size.height, kRowsPerTask, [&](int begin, int end) {
    for (int y = begin; y < end; ++y) {
      for (int x = 0; x < size.width; ++x) image.row(y)[x] = pixel(x, y);
    }
  });
  return image;
}

/// Calls `visit(index, share)` for those of `from` equal parts that overlap part `at` of `to`.
template <class Visit>
void for_overlaps(std::int64_t at, std::int64_t to, std::int64_t from, const Visit& visit) {
  const std::int64_t begin = at * from;
  const std::int64_t end = begin + from;
  for (std::int64_t index = begin / to; index * to < end; ++index) {
    const std::int64_t overlap = std::min(end, (index + 1) * to) - std::max(begin, index * to);
    visit(static_cast<int>(index), static_cast<float>(overlap) / static_cast<float>(from));
  }
}

}  // namespace

FloatImage resized(const FloatImage& source, Size size) {
  const FloatImage rows = generated({size.width, source.size.height}, [&](int x, int y) {
    glm::vec4 sum(0);
    for_overlaps(x, size.width, source.size.width,
                 [&](int column, float share) { sum += source.row(y)[column] * share; });
    return sum;
  });
  return generated(size, [&](int x, int y) {
    glm::vec4 sum(0);
    for_overlaps(y, size.height, source.size.height,
                 [&](int row, float share) { sum += rows.row(row)[x] * share; });
    return sum;
  });
}

FloatImage halved_smoothly(const FloatImage& source, Sides sides) {
  const Size from = source.size;
  const auto mean = [](int at, int side, Sides beyond, const auto& value) {
    const auto near = [&](int offset) {
      const int place = 2 * at + offset;
      return value(beyond == Sides::wrap ? (place + side) % side : std::clamp(place, 0, side - 1));
    };
    return (near(-1) + near(2)) * 0.125F + (near(0) + near(1)) * 0.375F;
  };
  return generated({(from.width + 1) / 2, (from.height + 1) / 2}, [&](int x, int y) {
    return mean(y, from.height, Sides::clamp, [&](int row) {
      return mean(x, from.width, sides, [&](int column) { return source.row(row)[column]; });
    });
  });
}

FloatImage doubled_smoothly(const FloatImage& source) {
  const Size from = source.size;
  return generated({2 * from.width, 2 * from.height}, [&](int x, int y) {
    const int other_column = (x / 2 + x % 2 * 2 - 1 + from.width) % from.width;
    const int other_row = std::clamp(y / 2 + y % 2 * 2 - 1, 0, from.height - 1);
    const auto across = [&](int row) {
      return source.row(row)[x / 2] * 0.75F + source.row(row)[other_column] * 0.25F;
    };
    return across(y / 2) * 0.75F + across(other_row) * 0.25F;
  });
}

void LightLevels::add(const FloatImage& image, Sides sides) {
  const auto [width, height] = image.size;
  first.at(count) = static_cast<std::int32_t>(texels.size());
  widths[count] = width;
  heights[count] = height;
  texels.resize(texels.size() + Size{width + 2, height + 2}.area());
  glm::vec4* to = &texels[first[count++]];
  for (int y = -1; y <= height; ++y) {
    const glm::vec4* row = image.row(std::clamp(y, 0, height - 1));
    *to++ = row[sides == Sides::wrap ? width - 1 : 0];
    to = std::copy_n(row, width, to);
    *to++ = row[sides == Sides::wrap ? 0 : width - 1];
  }
}

}  // namespace pinhole
