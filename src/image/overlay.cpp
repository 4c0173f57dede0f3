#include "image/overlay.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <vector>

#include "base/parallel.hpp"
#include "simd/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "image/overlay.cpp"
#include <hwy/foreach_target.h>

#include <hwy/cache_control.h>

#include "simd/vec4-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {
namespace {

constexpr hn::Repartition<std::uint16_t, decltype(kInts)> kHalves;
using Halves = hn::Vec<decltype(kHalves)>;

/// To nearest, for up to 255 · 255.
HWY_INLINE Halves divide_by_255(Halves values) {
  const Halves biased = values + hn::Set(kHalves, 128);
  return hn::ShiftRight<8>(biased + hn::ShiftRight<8>(biased));
}

/// Colours with straight alphas from 0 to 255, over pixels that are opaque: a weighted mean, which
/// takes two channels at a time.
HWY_INLINE Ints over_opaque(Ints colors, Ints alphas, Ints under) {
  const Halves weight = hn::BitCast(kHalves, alphas | hn::ShiftLeft<16>(alphas));
  const Halves low_byte = hn::Set(kHalves, 255);
  const Halves top = hn::BitCast(kHalves, colors | hn::ShiftLeft<24>(ints(255)));
  const Halves bottom = hn::BitCast(kHalves, under);
  const Halves rest = low_byte - weight;
  const Halves even = divide_by_255((top & low_byte) * weight + (bottom & low_byte) * rest);
  const Halves odd =
      divide_by_255(hn::ShiftRight<8>(top) * weight + hn::ShiftRight<8>(bottom) * rest);
  return hn::BitCast(kInts, even | hn::ShiftLeft<8>(odd));
}

/// Over pixels with alphas of their own, the mean has to be divided by the alpha that results.
HWY_INLINE Ints over_translucent(Ints colors, Ints alphas, Ints under) {
  const Vec4s bottom = unpack_levels(under);
  const Floats alpha = to_floats(alphas);
  const Floats total = alpha + bottom.w * (floats(255) - alpha) / floats(255);
  Vec4s mixed = bottom + (unpack_levels(colors) - bottom) * (alpha / at_least(total, 1));
  mixed.w = total;
  return pack_levels(mixed);
}

template <Channels Under>
HWY_INLINE Ints over(Ints colors, Ints alphas, Ints under) {
  if constexpr (Under == Channels::rgb) return over_opaque(colors, alphas, under);
  return over_translucent(colors, alphas, under);
}

constexpr hn::Repartition<std::uint8_t, decltype(kInts)> kBytes;

/// Of the `count` pixels that are left in a row, as many as a vector holds.
HWY_INLINE Ints load_pixels(const Rgba8* pixels, int count) {
  if (HWY_LIKELY(count >= kLanes)) return load_words(pixels);
  std::array<Rgba8, kLanes> last{};
  std::copy_n(pixels, count, last.begin());
  return load_words(last.data());
}

HWY_INLINE void store_pixels(Ints colors, Rgba8* pixels, int count) {
  if (HWY_LIKELY(count >= kLanes)) {
    return hn::StoreU(hn::BitCast(kBytes, colors), kBytes, reinterpret_cast<std::uint8_t*>(pixels));
  }
  Lanes<std::int32_t> last;
  last.set(colors);
  std::memcpy(pixels, last.values.data(), count * sizeof(Rgba8));
}

constexpr int kPixelsPerLine = 16;

/// A column of vectors.
template <Channels Under>
HWY_INLINE void stamp_column(const std::uint8_t* levels, std::ptrdiff_t stride, Rgba8 color,
                             Rgba8* pixels, std::ptrdiff_t width, int count, int rows) {
  const Ints colors = ints(std::bit_cast<std::int32_t>(color));
  for (int row = 0; row < rows; ++row) {
    Ints alphas = load_bytes(levels + row * stride);
    if (color.a != 255) {
      alphas = hn::BitCast(kInts,
                           divide_by_255(hn::BitCast(kHalves, alphas) * hn::Set(kHalves, color.a)));
    }
    Rgba8* const place = pixels + row * width;
    store_pixels(over<Under>(colors, alphas, load_pixels(place, count)), place, count);
  }
}

template <Channels Under>
void stamp_rows(std::span<const Stamp> stamps, int top, int bottom, Image& image) {
  const int width = image.width();
  // Reading dense bands in order is far quicker than missing the cache on each row of each stamp.
  if (std::ssize(stamps) * kPixelsPerLine > width) {
    const std::span<const Rgba8> band(image.row(top).data(),
                                      std::size_t{1} * width * (bottom - top));
    for (std::size_t at = 0; at < band.size(); at += kPixelsPerLine) hwy::Prefetch(&band[at]);
  }
  for (const Stamp stamp : stamps) {
    const int first = std::max(stamp.corner.y, top);
    const int rows = std::min(stamp.corner.y + stamp.size.y, bottom) - first;
    if (rows <= 0) continue;
    const std::ptrdiff_t stride = stamp.size.x + Stamp::kPadding;
    const std::uint8_t* const levels = stamp.levels + (first - stamp.corner.y) * stride;
    const int right = std::min(stamp.corner.x + stamp.size.x, width);
    for (int x = std::max(stamp.corner.x, 0); x < right; x += kLanes) {
      const auto column = [&](int count) HWY_ATTR {
        stamp_column<Under>(levels + (x - stamp.corner.x), stride, stamp.color, &image.at(x, first),
                            width, count, rows);
      };
      // A constant count spares the loop its tests for the image's edge.
      width - x >= kLanes ? column(kLanes) : column(width - x);
    }
  }
}

void stamp_band(std::span<const Stamp> stamps, int top, int bottom, Image& image) {
  if (image.channels() == Channels::rgb) {
    return stamp_rows<Channels::rgb>(stamps, top, bottom, image);
  }
  stamp_rows<Channels::rgba>(stamps, top, bottom, image);
}

void overlay_row(std::span<const Rgba8> colors, std::span<Rgba8> pixels, Channels channels) {
  const auto width = static_cast<int>(pixels.size());
  for (int x = 0; x < width; x += kLanes) {
    const Ints top = load_pixels(&colors[x], width - x);
    const Ints alphas = top_bits<8>(top);
    const Ints under = load_pixels(&pixels[x], width - x);
    store_pixels(channels == Channels::rgb ? over_opaque(top, alphas, under)
                                           : over_translucent(top, alphas, under),
                 &pixels[x], width - x);
  }
}

}  // namespace
}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pinhole {

void overlay_stamps(std::span<const Stamp> stamps, Simd simd, Image& image) {
  const auto kernel = PINHOLE_KERNEL(simd, stamp_band);
  constexpr std::size_t kFewStamps = 512;
  if (stamps.size() <= kFewStamps) return kernel(stamps, 0, image.height(), image);

  // A band of rows is one thread's, and stays in its cache.
  constexpr int kBandHeight = 32;
  std::vector<std::vector<std::uint32_t>> bands((image.height() + kBandHeight - 1) / kBandHeight);
  for (std::uint32_t index = 0; index < stamps.size(); ++index) {
    const int top = stamps[index].corner.y;
    const int end = std::min(top + stamps[index].size.y, image.height());
    for (int band = std::max(top, 0) / kBandHeight; band * kBandHeight < end; ++band) {
      bands[band].push_back(index);
    }
  }
  parallel_ranges(bands.size(), 1, [&](std::size_t band, std::size_t /*end*/) {
    std::vector<Stamp> own(bands[band].size());
    for (std::size_t k = 0; k < own.size(); ++k) own[k] = stamps[bands[band][k]];
    const int top = static_cast<int>(band) * kBandHeight;
    const int bottom = std::min(top + kBandHeight, image.height());
    kernel(own, top, bottom, image);
  });
}

void overlay_image(const Image& over, glm::ivec2 corner, Simd simd, Image& image) {
  if (corner.x >= image.width() || corner.y >= image.height()) return;
  const int left = std::max(corner.x, 0);
  const int top = std::max(corner.y, 0);
  const int width = std::min(corner.x + over.width(), image.width()) - left;
  const int bottom = std::min(corner.y + over.height(), image.height());
  if (width <= 0) return;
  for (int y = top; y < bottom; ++y) {
    const auto colors = over.row(y - corner.y).subspan(left - corner.x, width);
    const auto pixels = image.row(y).subspan(left, width);
    if (over.channels() == Channels::rgb) {
      std::ranges::copy(colors, pixels.begin());
    } else {
      PINHOLE_KERNEL(simd, overlay_row)(colors, pixels, image.channels());
    }
  }
}

}  // namespace pinhole
#endif
