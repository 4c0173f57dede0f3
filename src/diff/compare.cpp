#include "pinhole/compare.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <iterator>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "diff/difference_image.hpp"
#include "diff/edge_rule.hpp"
#include "diff/perceptual.hpp"

namespace pinhole {
namespace {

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

  int row_in_whole(int y) const { return excerpt == nullptr ? y : excerpt->rows[y]; }

  bool is_forgiven(int x, int y, int delta) const {
    return delta <= options.tolerance * Grid::kLevel ||
           (options.edges && fits_surroundings(actual.at(x, y), golden, x, y) &&
            fits_surroundings(golden.at(x, y), actual, x, y)) ||
           (options.perceptual && !looks_different(golden_8_bits, actual_8_bits, x, y,
                                                   *options.perceptual, options.include_aa));
  }

  void compare_pixel(int x, int y, Tally& tally) const {
    const Pixel before = golden.at(x, y);
    const Pixel after = actual.at(x, y);
    int delta = 0;
    const auto add_channel = [&](int change) {
      delta = std::max(delta, std::abs(change));
      tally.squared_error += std::int64_t{change} * change;
    };
    add_channel(before.a - after.a);
    if (before.a != 0 && after.a != 0) {
      add_channel(before.r - after.r);
      add_channel(before.g - after.g);
      add_channel(before.b - after.b);
    }
    if (delta == 0) return;
    tally.max_delta = std::max(tally.max_delta, delta);
    tally.alpha_changed |= before.a != after.a;
    const bool forgiven = is_forgiven(x, y, delta);
    ++(forgiven ? tally.forgiven : tally.differing);
    if (difference != nullptr) difference->row(y)[x] = forgiven ? kForgivenIndex : kDifferingIndex;
    if (forgiven) return;
    tally.add_bounds(x, row_in_whole(y), x, row_in_whole(y));
    if (tally.listed.size() < options.list) {
      tally.listed.push_back({x,
                              row_in_whole(y),
                              {before.r, before.g, before.b, before.a},
                              {after.r, after.g, after.b, after.a}});
    }
  }

  void compare_span(int begin, int end, int y, Tally& tally) const {
    const auto is_equal = [&](int x, int count) {
      return std::memcmp(&golden.at(x, y), &actual.at(x, y), count * sizeof(Pixel)) == 0;
    };
    if (is_equal(begin, end - begin)) return;
    constexpr int kStretch = 32;
    for (int from = begin; from < end; from += kStretch) {
      const int count = std::min(kStretch, end - from);
      if (is_equal(from, count)) continue;
      for (int x = from; x < from + count; ++x) compare_pixel(x, y, tally);
    }
  }

  Tally count() const {
    constexpr std::size_t kPixelsPerTask = 1 << 18;
    const Size size = golden.size;
    const std::size_t rows = std::max<std::size_t>(kPixelsPerTask / size.width, 1);
    std::vector<ImageRegion> ignored = options.ignore;
    std::ranges::sort(ignored, {}, &ImageRegion::x);
    std::vector<Tally> parts((size.height + rows - 1) / rows);
    parallel_ranges(size.height, rows, [&](int top, int bottom) {
      Tally part;
      for (int y = top; y < bottom; ++y) {
        if (difference != nullptr) fade_row(golden_8_bits.row(y), difference->row(y));
        for_heeded_spans(ignored, row_in_whole(y), size.width,
                         [&](int begin, int end) { compare_span(begin, end, y, part); });
      }
      parts[top / rows] = std::move(part);
    });
    Tally total;
    for (const Tally& part : parts) total.add(part, options.list);
    for (int y = 0; y < (excerpt == nullptr ? size.height : excerpt->height); ++y) {
      for_heeded_spans(ignored, y, size.width,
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

void check_options(const CompareOptions& options) {
  if (options.tolerance < 0 || options.tolerance > 255) fail("a tolerance must be from 0 to 255");
  if (options.perceptual && !(*options.perceptual >= 0 && *options.perceptual <= 1)) {
    fail("a perceptual threshold must be from 0 to 1");
  }
  if (!(options.max_ratio >= 0 && options.max_ratio < 1)) fail("a ratio must be from 0 to below 1");
  for (const ImageRegion& region : options.ignore) {
    if (region.x < 0 || region.y < 0 || region.width < 1 || region.height < 1) {
      fail("an ignored region needs a position from 0,0 and a size from 1x1");
    }
  }
}

/// The size of the difference image. A wide image and a tall one would span mostly nothing, and
/// there it shows their overlap alone.
Size span_of(Size golden, Size actual, Size overlap) {
  const Size both{std::max(golden.width, actual.width), std::max(golden.height, actual.height)};
  constexpr std::size_t kSmall = 1 << 20;
  const std::size_t most = std::clamp(4 * (golden.area() + actual.area()), kSmall, kMaxImagePixels);
  return both.area() <= most ? both : overlap;
}

/// Sets all of the difference image that lies outside the overlap.
void mark_unmatched(Size golden, Size actual, IndexedImage& difference) {
  for (int y = 0; y < difference.size().height; ++y) {
    const std::span<std::uint8_t> row = difference.row(y);
    const auto reach = [&](Size size) {
      return row.begin() + (y < size.height ? std::min(size.width, difference.size().width) : 0);
    };
    const auto end = std::max(reach(golden), reach(actual));
    std::fill(std::min(reach(golden), reach(actual)), end, kUnmatchedIndex);
    std::fill(end, row.end(), 0);
  }
}

/// The top left part of an image. `room` holds it, unless it is the whole.
ComparedImage cropped(ComparedImage whole, Size size, StoredImage& room) {
  if (whole.image.size() == size) return whole;
  room.image.reshape(size, whole.image.channels());
  room.deep.resize(whole.deep.size() == whole.image.size().area() ? size.area() : 0);
  for (int y = 0; y < size.height; ++y) {
    std::ranges::copy(whole.image.row(y).first(size.width), room.image.row(y).begin());
    if (room.deep.empty()) continue;
    const auto row = static_cast<std::size_t>(y);
    std::copy_n(&whole.deep[row * whole.image.width()], size.width, &room.deep[row * size.width]);
  }
  return room;
}

/// `room` holds the pixels if they have to be widened.
PixelGrid<Rgba16> deep_grid(ComparedImage stored, Buffer<Rgba16>& room) {
  if (stored.deep.size() == stored.image.size().area()) return {stored.deep, stored.image.size()};
  room.resize(stored.image.size().area());
  std::ranges::transform(stored.image.pixels(), room.begin(), [](Rgba8 pixel) {
    const auto widened = [](int value) -> std::uint16_t { return value * 257; };
    return Rgba16{widened(pixel.r), widened(pixel.g), widened(pixel.b), widened(pixel.a)};
  });
  return {room, stored.image.size()};
}

/// `difference` may be larger than the images.
Comparison compare_equal_sizes(ComparedImage golden, ComparedImage actual,
                               const CompareOptions& options, IndexedImage* difference) {
  const auto compare = [&]<class Pixel>(PixelGrid<Pixel> before, PixelGrid<Pixel> after) {
    return Comparer<Pixel>{before, after, golden.image, actual.image, options, difference}
        .compare();
  };
  if (golden.deep.empty() && actual.deep.empty()) {
    return compare(grid_of(golden.image), grid_of(actual.image));
  }
  Buffer<Rgba16> golden_room;
  Buffer<Rgba16> actual_room;
  return compare(deep_grid(golden, golden_room), deep_grid(actual, actual_room));
}

Comparison with_sizes(Comparison result, Size golden, Size actual) {
  if (golden == actual && result.compared_pixels == 0) {
    fail("the ignored regions cover the whole image");
  }
  result.same = result.same && golden == actual;
  result.golden_size = golden;
  result.actual_size = actual;
  return result;
}

}  // namespace

Comparison compare_indexed(ComparedImage golden, ComparedImage actual,
                           const CompareOptions& options, IndexedImage* difference) {
  check_options(options);
  if (golden.image.pixels().empty() || actual.image.pixels().empty()) {
    fail("cannot compare an image that has no pixels");
  }
  const Size before = golden.image.size();
  const Size after = actual.image.size();
  const Size overlap{std::min(before.width, after.width), std::min(before.height, after.height)};
  if (difference != nullptr) {
    *difference = unset_difference_image(span_of(before, after, overlap));
    mark_unmatched(before, after, *difference);
  }
  StoredImage golden_room;
  StoredImage actual_room;
  Comparison result =
      compare_equal_sizes(cropped(golden, overlap, golden_room),
                          cropped(actual, overlap, actual_room), options, difference);
  return with_sizes(std::move(result), before, after);
}

Comparison compare_excerpts(const Image& golden, const Image& actual, const Excerpt& excerpt,
                            const CompareOptions& options) {
  check_options(options);
  const Comparer<Rgba8> comparer{grid_of(golden), grid_of(actual), golden,  actual,
                                 options,         nullptr,         &excerpt};
  const Size whole{golden.width(), excerpt.height};
  return with_sizes(comparer.compare(), whole, whole);
}

Comparison compare_images(ComparedImage golden, ComparedImage actual, const CompareOptions& options,
                          Image* difference) {
  if (difference == nullptr) return compare_indexed(golden, actual, options, nullptr);
  IndexedImage indexed;
  const Comparison comparison = compare_indexed(golden, actual, options, &indexed);
  *difference = indexed.expanded();
  return comparison;
}

}  // namespace pinhole
