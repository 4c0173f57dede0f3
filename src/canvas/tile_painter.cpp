#include "canvas/tile_painter.hpp"

#include <algorithm>
#include <bit>
#include <memory>

#include "simd/kernels.hpp"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "canvas/tile_painter.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "canvas/coverage-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {
namespace {

/// One colour in a vector: red, green, blue and alpha from 0 to 255, premultiplied.
using Channels4 = hn::Full128<float>;
using Paint = hn::Vec<Channels4>;

HWY_INLINE Paint opaque_paint(Rgba8 color) {
  const hn::Full32<std::uint32_t> word;
  const auto opaque = Set(word, std::bit_cast<std::uint32_t>(color) | 0xFF000000);
  const auto levels = BitCast(hn::Full32<std::uint8_t>(), opaque);
  return ConvertTo(Channels4(), PromoteTo(hn::Full128<std::int32_t>(), levels));
}

class TilePainter {
 public:
  bool inked() const { return inked_; }

  void paint(std::span<const Piece*> pieces, int left, int top, Rgba8 background) {
    left_ = left;
    top_ = top;
    const Channels4 d;
    const Paint ground = opaque_paint(background) * Set(d, static_cast<float>(background.a) / 255);
    Store(ground, d, colors_[0]);
    const auto grounds = LoadDup128(kFloats, colors_[0]);
    for (std::size_t at = 0; at < kTilePixels; at += kLanes / 4) {
      Store(grounds, kFloats, colors_[at]);
    }
    is_opaque_ = background.a == 255;

    for (auto first = pieces.begin(); first != pieces.end();) {
      auto last = first + 1;
      bool is_one_color = true;
      for (; last != pieces.end() && (*last)->layer == (*first)->layer; ++last) {
        is_one_color &= (*last)->color == (*first)->color;
      }
      ++layer_;
      if (is_one_color) {
        paint_plain_layer({first, last});
      } else {
        paint_mixed_layer({first, last});
      }
      first = last;
    }
  }

  /// Divides by alpha, as images hold straight alpha, and rounds to nearest.
  void store_row(int row, std::span<Rgba8> pixels) const {
    const Mask is_alpha = (counting_from(0) & ints(3)) == ints(3);
    std::uint8_t levels[4 * kTileStride];
    for (std::size_t at = 0; at < sizeof levels; at += kLanes) {
      Floats paint = load(colors_[row * kTileStride + at / 4]);
      if (!is_opaque_) {
        const Floats alpha = hn::Broadcast<3>(paint);
        const Floats straight = select(is_alpha, paint, paint * floats(255) / alpha);
        paint = hn::IfThenZeroElse(alpha <= floats(0.5F), straight);
      }
      const auto rounded = hn::BitCast(kWords, round_to_ints(paint) & ints(255));
      StoreU(U8FromU32(rounded), hn::Rebind<std::uint8_t, decltype(kWords)>(), levels + at);
    }
    std::memcpy(pixels.data(), levels, pixels.size_bytes());
  }

 private:
  using Pixels = std::span<std::uint16_t>;

  /// Adds pixels to those that the layer has touched, each once.
  HWY_INLINE Pixels note_touched(Pixels pixels, Pixels touched) {
    std::size_t count = touched.size();
    for (const std::uint16_t pixel : pixels) {
      touched_[count] = pixel;
      count += last_layer_[pixel] == layer_ ? 0 : 1;
      last_layer_[pixel] = layer_;
    }
    return {touched_.data(), count};
  }

  /// Calls `visit(pixel, weight · covered samples)`. Returns whether any of those is above zero.
  template <class Visit>
  HWY_INLINE bool for_each_count(Pixels pixels, float weight, const Visit& visit) {
    const Channels4 d;
    auto any = Zero(d);
    // The unused end of a row is never covered, so it can fill up the last four.
    std::fill_n(pixels.data() + pixels.size(), 3, kTileWidth);
    for (std::size_t at = 0; at < pixels.size(); at += 4) {
      const std::uint16_t* const four = pixels.data() + at;
      const auto counts = ConvertTo(d, coverage_.count_samples(four)) * Set(d, weight);
      any = Or(any, counts);
      visit(four[0], hn::Broadcast<0>(counts));
      visit(four[1], hn::Broadcast<1>(counts));
      visit(four[2], hn::Broadcast<2>(counts));
      visit(four[3], hn::Broadcast<3>(counts));
    }
    return !AllTrue(d, any == Zero(d));
  }

  HWY_INLINE void paint_plain_layer(std::span<const Piece*> pieces) {
    Pixels touched;
    for (const Piece* piece : pieces) {
      const Pixels pixels = coverage_.add(*piece, left_, top_);
      touched = pieces.size() == 1 ? pixels : note_touched(pixels, touched);
    }
    if (touched.empty()) return;
    const Channels4 d;
    const Rgba8 color = pieces.front()->color;
    const Paint paint = opaque_paint(color);
    const float opacity_per_sample = static_cast<float>(color.a) / (255 * kSamples);
    inked_ |=
        for_each_count(touched, opacity_per_sample, [&](std::size_t pixel, Paint share) HWY_ATTR {
          const Paint under = Load(d, colors_[pixel]);
          Store(under + (paint - under) * share, d, colors_[pixel]);
          coverage_.clear(pixel);
        });
  }

  /// Each sample takes the colour of the latest piece over it. Going from the latest back, those
  /// are the samples that a piece adds to the union.
  void paint_mixed_layer(std::span<const Piece*> pieces) {
    std::ranges::sort(pieces, std::greater(), &Piece::sequence);
    const Channels4 d;
    Pixels touched;
    for (const Piece* piece : pieces) {
      const Pixels pixels = coverage_.add(*piece, left_, top_);
      touched = note_touched(pixels, touched);
      const Paint paint = opaque_paint(piece->color) * Set(d, piece->color.a);
      for_each_count(pixels, 1, [&](std::size_t pixel, Paint samples) HWY_ATTR {
        const Paint added = paint * (samples - Set(d, counted_[pixel]));
        // Integer sums do not depend on the order of the pieces that share a sequence number.
        Store(Load(Sums(), sums_[pixel]) + ConvertTo(Sums(), added), Sums(), sums_[pixel]);
        counted_[pixel] = GetLane(samples);
      });
    }
    for (const std::size_t pixel : touched) {
      const Paint over = ConvertTo(d, Load(Sums(), sums_[pixel])) / Set(d, 255 * kSamples);
      const Paint shows_through = Set(d, 1) - hn::Broadcast<3>(over) / Set(d, 255);
      Store(over + Load(d, colors_[pixel]) * shows_through, d, colors_[pixel]);
      inked_ |= sums_[pixel][3] > 0;
      Store(Zero(Sums()), Sums(), sums_[pixel]);
      counted_[pixel] = 0;
      coverage_.clear(pixel);
    }
  }

  using Sums = hn::Full128<std::int32_t>;

  TileCoverage coverage_;
  alignas(64) float colors_[kTilePixels][4];
  alignas(64) std::int32_t sums_[kTilePixels][4] = {};
  bool inked_ = false;
  std::array<float, kTilePixels> counted_{};
  std::array<std::uint16_t, kTilePixels> touched_;
  std::array<std::size_t, kTilePixels> last_layer_{};
  std::size_t layer_ = 0;  ///< Counts the layers of every tile so far.
  bool is_opaque_ = true;
  int left_ = 0;
  int top_ = 0;
};

bool paint_band(const Band& band, Image& image) {
  const int top = band.index * kTileHeight;
  const int rows = std::min(kTileHeight, image.height() - top);
  const Rgba8 background = band.background.a == 0 ? Rgba8{0, 0, 0, 0} : band.background;
  std::ranges::fill(
      image.pixels().subspan(std::size_t{1} * top * image.width(), rows * image.width()),
      background);
  if (band.pieces.empty()) return false;

  const auto painter = std::make_unique<TilePainter>();
  for (int left = 0, tile = 0; left < image.width(); left += kTileWidth, ++tile) {
    const std::size_t count = band.starts[tile + 1] - band.starts[tile];
    if (count == 0) continue;
    painter->paint(band.pieces.subspan(band.starts[tile], count), left, top, background);
    const int width = std::min(kTileWidth, image.width() - left);
    for (int row = 0; row < rows; ++row) {
      painter->store_row(row, image.row(top + row).subspan(left, width));
    }
  }
  return painter->inked();
}

}  // namespace
}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pinhole {

bool paint_tiles(const Band& band, Simd simd, Image& image) {
  return PINHOLE_KERNEL(simd, paint_band)(band, image);
}

}  // namespace pinhole
#endif
