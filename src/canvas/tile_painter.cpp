#include "canvas/tile_painter.hpp"

#include <algorithm>
#include <memory>

#include "core/kernels.hpp"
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
  const std::array<std::int32_t, 4> levels{color.r, color.g, color.b, 255};
  return ConvertTo(Channels4(), LoadU(hn::Full128<std::int32_t>(), levels.data()));
}

HWY_INLINE float opacity_per_sample(Rgba8 color) {
  return static_cast<float>(color.a) / (255 * kSamples);
}

class TilePainter {
 public:
  bool inked() const { return ink_ > 0; }

  void paint(std::span<const Piece*> pieces, int left, int top, Rgba8 background) {
    left_ = left;
    top_ = top;
    const Channels4 d;
    const Paint ground = opaque_paint(background) * Set(d, static_cast<float>(background.a) / 255);
    for (auto& pixel : colors_) Store(ground, d, pixel);

    for (auto first = pieces.begin(); first != pieces.end();) {
      auto last = first + 1;
      bool is_one_color = true;
      for (; last != pieces.end() && (*last)->layer == (*first)->layer; ++last) {
        is_one_color &= (*last)->color == (*first)->color;
      }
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
    const hn::CappedTag<float, kMostLanes> d;
    const hn::RebindToSigned<decltype(d)> ints;
    const hn::Rebind<std::uint8_t, decltype(d)> bytes;
    const auto is_alpha = RebindMask(d, And(Iota(ints, 0), Set(ints, 3)) == Set(ints, 3));
    std::uint8_t levels[4 * kTileStride];
    for (std::size_t at = 0; at < sizeof levels; at += Lanes(d)) {
      const auto paint = Load(d, colors_[row * kTileStride + at / 4]);
      const auto alpha = hn::Broadcast<3>(paint);
      const auto straight = IfThenElse(is_alpha, paint, paint * Set(d, 255) / alpha);
      const auto shown = IfThenZeroElse(alpha < Set(d, 0.5F), straight);
      StoreU(DemoteTo(bytes, ConvertTo(ints, shown + Set(d, 0.5F))), bytes, levels + at);
    }
    std::memcpy(pixels.data(), levels, pixels.size_bytes());
  }

 private:
  /// Adds pixels to those of the layer, each once.
  HWY_INLINE std::size_t note_touched(std::span<const std::uint16_t> pixels, std::size_t count) {
    for (const std::uint16_t pixel : pixels) {
      touched_[count] = pixel;
      count += is_touched_[pixel] ? 0 : 1;
      is_touched_[pixel] = true;
    }
    return count;
  }

  void paint_plain_layer(std::span<const Piece*> pieces) {
    std::size_t touched = 0;
    for (const Piece* piece : pieces) {
      touched = note_touched(coverage_.add(*piece, left_, top_), touched);
    }
    const Channels4 d;
    const Paint paint = opaque_paint(pieces.front()->color);
    const float opacity = opacity_per_sample(pieces.front()->color);
    int ink = 0;
    for (const unsigned pixel : std::span(touched_).first(touched)) {
      const int samples = coverage_.covered_samples(pixel);
      const Paint under = Load(d, colors_[pixel]);
      const Paint share = Set(d, static_cast<float>(samples) * opacity);
      Store(under + (paint - under) * share, d, colors_[pixel]);
      ink |= samples;
      coverage_.clear(pixel);
      is_touched_[pixel] = false;
    }
    if (opacity > 0) ink_ |= ink;
  }

  /// Each sample takes the colour of the latest piece over it. Going from the latest back, those
  /// are the samples that a piece adds to the union.
  void paint_mixed_layer(std::span<const Piece*> pieces) {
    std::ranges::sort(pieces, std::greater(), &Piece::sequence);
    const Channels4 d;
    std::size_t touched = 0;
    for (const Piece* piece : pieces) {
      const std::span pixels = coverage_.add(*piece, left_, top_);
      touched = note_touched(pixels, touched);
      const Paint paint = opaque_paint(piece->color) * Set(d, piece->color.a);
      for (const unsigned pixel : pixels) {
        const int samples = coverage_.covered_samples(pixel);
        const Paint added = paint * Set(d, static_cast<float>(samples - counted_[pixel]));
        // Integer sums do not depend on the order of the pieces that share a sequence number.
        Store(Load(Sums(), sums_[pixel]) + ConvertTo(Sums(), added), Sums(), sums_[pixel]);
        counted_[pixel] = static_cast<std::uint16_t>(samples);
      }
    }
    for (const unsigned pixel : std::span(touched_).first(touched)) {
      const Paint over = ConvertTo(d, Load(Sums(), sums_[pixel])) / Set(d, 255 * kSamples);
      const Paint shows_through = Set(d, 1) - hn::Broadcast<3>(over) / Set(d, 255);
      Store(over + Load(d, colors_[pixel]) * shows_through, d, colors_[pixel]);
      ink_ |= sums_[pixel][3];
      Store(Zero(Sums()), Sums(), sums_[pixel]);
      counted_[pixel] = 0;
      coverage_.clear(pixel);
      is_touched_[pixel] = false;
    }
  }

  using Sums = hn::Full128<std::int32_t>;

  TileCoverage coverage_;
  alignas(64) float colors_[kTilePixels][4];
  alignas(64) std::int32_t sums_[kTilePixels][4] = {};
  std::array<std::uint16_t, kTilePixels> counted_{};
  std::array<std::uint16_t, kTilePixels + 1> touched_;
  std::array<bool, kTilePixels> is_touched_{};
  int left_ = 0;
  int top_ = 0;
  int ink_ = 0;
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
