#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <iterator>
#include <type_traits>

#include "base/parallel.hpp"
#include "diff/difference_image.hpp"
#include "diff/edge_rule.hpp"
#include "diff/perceptual.hpp"

// The walk over two grids of one size, at either depth.
namespace pinhole::comparing {

struct Tally {
  std::uint64_t compared = 0;
  std::uint64_t differing = 0;
  std::uint64_t forgiven = 0;
  std::uint64_t squared_error = 0;
  int max_delta = 0;
  bool alpha_changed = false;
  int left = kMaxImageFileSide, top = kMaxImageFileSide, right = -1, bottom = -1;
  std::vector<DifferingPixel> listed;

  void add_bounds(int x0, int y0, int x1, int y1) {
    left = std::min(left, x0);
    top = std::min(top, y0);
    right = std::max(right, x1);
    bottom = std::max(bottom, y1);
  }

  void add(const Tally& other, std::size_t most_listed) {
    differing += other.differing;
    forgiven += other.forgiven;
    squared_error += other.squared_error;
    max_delta = std::max(max_delta, other.max_delta);
    alpha_changed |= other.alpha_changed;
    add_bounds(other.left, other.top, other.right, other.bottom);
    const std::size_t more = std::min(other.listed.size(), most_listed - listed.size());
    std::copy_n(other.listed.begin(), more, std::back_inserter(listed));
  }
};

/// Calls `visit(begin, end)` for the stretches of row `y` outside `ignored`, which is sorted by x.
template <class Visit>
void for_heeded_spans(std::span<const ImageRegion> ignored, int y, int width, Visit visit) {
  int x = 0;
  for (const ImageRegion& region : ignored) {
    if (y < region.y || y - region.y >= region.height || region.x >= width) continue;
    if (region.x > x) visit(x, region.x);
    x = std::max(x, region.x + std::min(region.width, width));
  }
  if (x < width) visit(x, width);
}

/// Pixels are taken this many at a time, each with a bit of a mask.
constexpr int kStretch = 32;

struct Changes {
  std::uint32_t any = 0;
  std::uint32_t over_tolerance = 0;
};

template <class Visit>
void for_each_bit(std::uint32_t mask, Visit visit) {
  for (; mask != 0; mask &= mask - 1) visit(std::countr_zero(mask));
}

/// Adds the sizes of the changes to the tally. It has no branch, since in a noisy image none could
/// be foreseen.
template <class Pixel>
Changes measure(const Pixel* golden, const Pixel* actual, int count, int tolerance, Tally& tally) {
  using Squares = std::conditional_t<sizeof(Pixel) == 4, std::uint32_t, std::uint64_t>;
  static constexpr auto kBits = [] {
    std::array<std::uint32_t, kStretch> bits{};
    for (int i = 0; i < kStretch; ++i) bits[i] = 1U << i;
    return bits;
  }();
  Changes changes;
  Squares squares = 0;
  int greatest = 0;
  int alpha_changes = 0;
  for (int i = 0; i < count; ++i) {
    const Pixel before = golden[i];
    const Pixel after = actual[i];
    const int shows_color = -static_cast<int>(std::min(before.a, after.a) != 0);
    const int red = std::abs(before.r - after.r) & shows_color;
    const int green = std::abs(before.g - after.g) & shows_color;
    const int blue = std::abs(before.b - after.b) & shows_color;
    const int alpha = std::abs(before.a - after.a);
    const int delta = std::max(std::max(red, green), std::max(blue, alpha));
    const auto squared = [](Squares change) { return change * change; };
    squares += squared(red) + squared(green) + squared(blue) + squared(alpha);
    greatest = std::max(greatest, delta);
    alpha_changes |= alpha;
    changes.any |= kBits[i] & -static_cast<std::uint32_t>(delta > 0);
    changes.over_tolerance |= kBits[i] & -static_cast<std::uint32_t>(delta > tolerance);
  }
  tally.squared_error += squares;
  tally.max_delta = std::max(tally.max_delta, greatest);
  tally.alpha_changed |= alpha_changes != 0;
  return changes;
}

template <class Pixel>
struct Comparer {
  using Grid = PixelGrid<Pixel>;

  Grid golden;
  Grid actual;
  const Image& golden_8_bits;
  const Image& actual_8_bits;
  const CompareOptions& options;
  IndexedImage* difference;
  const Excerpt* excerpt = nullptr;

  int column_in_whole(int x) const { return excerpt == nullptr ? x : excerpt->left + x; }
  int row_in_whole(int y) const { return excerpt == nullptr ? y : excerpt->rows[y]; }

  /// By the rules that look at a pixel's neighbours.
  bool is_forgiven(int x, int y) const {
    return (options.edges && fits_surroundings(actual.at(x, y), golden, x, y) &&
            fits_surroundings(golden.at(x, y), actual, x, y)) ||
           (options.perceptual && !looks_different(golden_8_bits, actual_8_bits, x, y,
                                                   *options.perceptual, options.include_aa));
  }

  void compare_stretch(int from, int count, int y, Tally& tally) const {
    const Changes changes = measure(&golden.at(from, y), &actual.at(from, y), count,
                                    options.tolerance * Grid::kLevel, tally);
    std::uint32_t differing = changes.over_tolerance;
    if (options.edges || options.perceptual) {
      for_each_bit(differing,
                   [&](int i) { differing ^= std::uint32_t{is_forgiven(from + i, y)} << i; });
    }
    tally.differing += std::popcount(differing);
    tally.forgiven += std::popcount(changes.any ^ differing);
    if (difference != nullptr) {
      const std::span<std::uint8_t> row = difference->row(y).subspan(from);
      for_each_bit(changes.any ^ differing, [&](int i) { row[i] = kForgivenIndex; });
      for_each_bit(differing, [&](int i) { row[i] = kDifferingIndex; });
    }
    if (differing == 0) return;
    tally.add_bounds(column_in_whole(from) + std::countr_zero(differing), row_in_whole(y),
                     column_in_whole(from) + kStretch - 1 - std::countl_zero(differing),
                     row_in_whole(y));
    for (; differing != 0 && tally.listed.size() < options.list; differing &= differing - 1) {
      const int x = from + std::countr_zero(differing);
      const auto values = [](Pixel of) { return Rgba16{of.r, of.g, of.b, of.a}; };
      tally.listed.push_back(
          {column_in_whole(x), row_in_whole(y), values(golden.at(x, y)), values(actual.at(x, y))});
    }
  }

  void compare_span(int begin, int end, int y, Tally& tally) const {
    const auto is_equal = [&](int x, int count) {
      return std::memcmp(&golden.at(x, y), &actual.at(x, y), count * sizeof(Pixel)) == 0;
    };
    if (is_equal(begin, end - begin)) return;
    for (int from = begin; from < end; from += kStretch) {
      const int count = std::min(kStretch, end - from);
      if (!is_equal(from, count)) compare_stretch(from, count, y, tally);
    }
  }

  Tally count() const {
    constexpr std::size_t kPixelsPerTask = 1 << 18;
    const Size size = golden.size;
    const Size whole = excerpt == nullptr ? size : excerpt->whole;
    const std::size_t rows = std::max<std::size_t>(kPixelsPerTask / size.width, 1);
    std::vector<ImageRegion> ignored = options.ignore;
    std::ranges::sort(ignored, {}, &ImageRegion::x);
    std::vector<Tally> parts((size.height + rows - 1) / rows);
    parallel_ranges(size.height, rows, [&](int top, int bottom) {
      Tally part;
      for (int y = top; y < bottom; ++y) {
        if (difference != nullptr) fade_row(golden_8_bits.row(y), difference->row(y));
        for_heeded_spans(ignored, row_in_whole(y), whole.width, [&](int begin, int end) {
          begin = std::max(begin - column_in_whole(0), 0);
          end = std::min(end - column_in_whole(0), size.width);
          if (begin < end) compare_span(begin, end, y, part);
        });
      }
      parts[top / rows] = std::move(part);
    });
    Tally total;
    for (const Tally& part : parts) total.add(part, options.list);
    for (int y = 0; y < whole.height; ++y) {
      for_heeded_spans(ignored, y, whole.width,
                       [&](int begin, int end) { total.compared += end - begin; });
    }
    return total;
  }

  Comparison compare() const {
    Tally tally = count();
    const double ratio =
        static_cast<double>(tally.differing) / std::max<std::uint64_t>(tally.compared, 1);
    Comparison result{.same = tally.differing <= options.max_pixels || ratio <= options.max_ratio,
                      .compared_pixels = tally.compared,
                      .differing_pixels = tally.differing,
                      .forgiven_pixels = tally.forgiven,
                      .max_delta = (tally.max_delta + Grid::kLevel - 1) / Grid::kLevel,
                      .deep = Grid::kLevel > 1,
                      .listed = std::move(tally.listed)};
    if (tally.squared_error > 0) {
      const double samples = (tally.alpha_changed ? 4.0 : 3.0) * tally.compared;
      result.psnr = 10 * std::log10(samples * Grid::kFull * Grid::kFull / tally.squared_error);
    }
    if (tally.differing > 0) {
      result.bounds = {tally.left, tally.top, tally.right - tally.left + 1,
                       tally.bottom - tally.top + 1};
    }
    return result;
  }
};

}  // namespace pinhole::comparing
