#include "image/overlay.hpp"

#include <algorithm>
#include <bit>
#include <vector>

#include "base/parallel.hpp"
#include "simd/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "image/overlay.cpp"
#include <hwy/foreach_target.h>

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

/// Replaces the first `count` pixels of the rest of a row, and maybe some more, by
/// `blend(x, pixels)`.
template <class Blend>
HWY_INLINE void blend_row(std::span<Rgba8> rest_of_row, int count, const Blend& blend) {
  for (int x = 0; x < count; x += kLanes) {
    const std::span<Rgba8> pixels = rest_of_row.subspan(x);
    if (HWY_LIKELY(pixels.size() >= kLanes)) {
      const Ints blended = blend(x, load_words(pixels.data()));
      hwy::CopyBytes<sizeof blended>(&blended, pixels.data());
    } else {
      std::array<Rgba8, kLanes> last{};
      std::ranges::copy(pixels, last.begin());
      const Ints blended = blend(x, load_words(last.data()));
      hwy::CopyBytes<sizeof blended>(&blended, last.data());
      std::copy_n(last.begin(), pixels.size(), pixels.begin());
    }
  }
}

HWY_INLINE Ints over(Ints colors, Ints alphas, Ints under, bool is_opaque) {
  return is_opaque ? over_opaque(colors, alphas, under) : over_translucent(colors, alphas, under);
}

void stamp_rows(std::span<const Stamp> stamps, int top, int bottom, Image& image) {
  const bool is_opaque = image.channels() == Channels::rgb;
  for (const Stamp& stamp : stamps) {
    const int left = std::max(stamp.corner.x, 0);
    const int count = std::min(stamp.corner.x + stamp.size.x, image.width()) - left;
    if (count <= 0) continue;
    const Ints color = ints(std::bit_cast<std::int32_t>(stamp.color));
    const std::uint8_t opacity = stamp.color.a;
    const std::ptrdiff_t stride = stamp.size.x + Stamp::kPadding;
    const int end = std::min(stamp.corner.y + stamp.size.y, bottom);
    for (int y = std::max(stamp.corner.y, top); y < end; ++y) {
      const std::uint8_t* const levels =
          stamp.levels + (y - stamp.corner.y) * stride + (left - stamp.corner.x);
      blend_row(image.row(y).subspan(left), count, [&](int x, Ints under) HWY_ATTR {
        const hn::Rebind<std::uint8_t, decltype(kInts)> bytes;
        Ints alphas = hn::PromoteTo(kInts, hn::LoadU(bytes, levels + x));
        if (opacity != 255) {
          alphas = hn::BitCast(
              kInts, divide_by_255(hn::BitCast(kHalves, alphas) * hn::Set(kHalves, opacity)));
        }
        return over(color, alphas, under, is_opaque);
      });
    }
  }
}

void overlay_row(std::span<const Rgba8> colors, std::span<Rgba8> pixels, bool is_opaque) {
  blend_row(pixels, static_cast<int>(pixels.size()), [&](int x, Ints under) HWY_ATTR {
    std::array<Rgba8, kLanes> some{};
    std::copy_n(&colors[x], std::min<std::size_t>(kLanes, colors.size() - x), some.begin());
    const Ints top = load_words(some.data());
    return over(top, top_bits<8>(top), under, is_opaque);
  });
}

}  // namespace
}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pinhole {

void overlay_stamps(std::span<const Stamp> stamps, Simd simd, Image& image) {
  const auto stamp_rows_kernel = PINHOLE_KERNEL(simd, stamp_rows);
  constexpr std::size_t kFewStamps = 512;
  if (stamps.size() <= kFewStamps) return stamp_rows_kernel(stamps, 0, image.height(), image);

  // A band of rows is one thread's, and stays in its cache.
  constexpr int kBandHeight = 64;
  std::vector<std::vector<Stamp>> bands((image.height() + kBandHeight - 1) / kBandHeight);
  for (const Stamp& stamp : stamps) {
    const int end = std::min(stamp.corner.y + stamp.size.y, image.height());
    for (int band = std::max(stamp.corner.y, 0) / kBandHeight; band * kBandHeight < end; ++band) {
      bands[band].push_back(stamp);
    }
  }
  parallel_ranges(bands.size(), 1, [&](std::size_t band, std::size_t /*end*/) {
    const int top = static_cast<int>(band) * kBandHeight;
    stamp_rows_kernel(bands[band], top, std::min(top + kBandHeight, image.height()), image);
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
      PINHOLE_KERNEL(simd, overlay_row)(colors, pixels, image.channels() == Channels::rgb);
    }
  }
}

}  // namespace pinhole
#endif
