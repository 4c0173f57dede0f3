#include "pinhole/compare.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "diff/comparer.hpp"

namespace pinhole {
namespace {

using comparing::Comparer;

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
  return with_sizes(comparer.compare(), excerpt.whole, excerpt.whole);
}

Comparison compare_images(ComparedImage golden, ComparedImage actual, const CompareOptions& options,
                          Image* difference) {
  if (difference == nullptr) return compare_indexed(golden, actual, options, nullptr);
  IndexedImage indexed;
  Comparison comparison = compare_indexed(golden, actual, options, &indexed);
  *difference = indexed.expanded();
  return comparison;
}

}  // namespace pinhole
