#include "canvas/tile_painter.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <functional>
#include <vector>

#include "simd/kernels.hpp"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "canvas/tile_painter.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "canvas/tile_colors-inl.h"
#include "canvas/tile_lists-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {
namespace {

class TilePainter {
 public:
  explicit TilePainter(Rgba8 background) : colors_(background) {}

  bool inked() const { return inked_; }

  void paint(std::span<const Piece*> pieces, int left, int top) {
    find_layers(pieces);
    crossings_.start(pieces, left, top);
    const Piece* const* piece = pieces.data();
    for (const Layer& layer : layers_) {
      if (layer.pieces == 1) {
        paint_lone_piece((*piece)->color);
      } else if (layer.is_one_color) {
        paint_plain_layer(layer.pieces, (*piece)->color);
      } else {
        paint_mixed_layer({piece, layer.pieces});
      }
      piece += layer.pieces;
    }
  }

  /// It may also write the background to the pixels on the tile's right. Rows below the image stay
  /// painted, which does no harm since no band follows theirs.
  HWY_NOINLINE void take_tile(int left, int top, int rows, Image& image) {
    const int room = image.width() - left;
    std::array<Rgba8, kTileStride> spare;
    for (int row = 0; row < rows; ++row) {
      Rgba8* const pixels = &image.at(left, top + row);
      colors_.take_row(row, room >= kTileStride ? pixels : spare.data());
      if (room < kTileStride) std::copy_n(spare.begin(), room, pixels);
    }
  }

 private:
  struct Layer {
    std::uint32_t pieces;
    bool is_one_color;
  };

  /// Puts the pieces of a layer of several colours in order, from the latest back.
  void find_layers(std::span<const Piece*> pieces) {
    layers_.clear();
    for (auto first = pieces.begin(); first != pieces.end();) {
      auto last = first + 1;
      bool is_one_color = true;
      for (; last != pieces.end() && (*last)->layer == (*first)->layer; ++last) {
        is_one_color &= (*last)->color == (*first)->color;
      }
      if (!is_one_color) std::ranges::sort(first, last, std::greater(), &Piece::sequence);
      Layer& layer = layers_.emplace_back();
      layer.pieces = last - first;
      layer.is_one_color = is_one_color;
      first = last;
    }
  }

  /// Counting and blending are loops of their own, as a processor overlaps short ones better.
  HWY_INLINE void blend(std::span<const Group> groups, Rgba8 color) {
    const Floats paint = opaque_paint(color);
    const Floats opacity_per_sample = floats(static_cast<float>(color.a) / (255 * kSamples));
    Counts covered = Zero(kCounts);
    for (std::size_t k = 0; k < groups.size(); ++k) {
      const Counts counts = SumOfLanes(kCounts, counts_[k]);
      colors_.blend(groups[k].pixel(), counts, paint, opacity_per_sample);
      covered = covered | counts;
    }
    inked_ = inked_ || (color.a > 0 && GetLane(covered) != 0);
  }

  HWY_INLINE void paint_lone_piece(Rgba8 color) {
    const std::span<const Group> groups = crossings_.next();
    Counts* counts = counts_;
    for (const Group group : groups) *counts++ = count_between(crossings_, group);
    blend(groups, color);
  }

  HWY_NOINLINE void add_to_union(std::span<const Group> groups) { union_.add(crossings_, groups); }

  HWY_NOINLINE void paint_plain_layer(std::size_t pieces, Rgba8 color) {
    for (std::size_t k = 0; k < pieces; ++k) add_to_union(crossings_.next());
    std::array<Group, kMostGroups> groups;
    std::size_t count = 0;
    union_.drain([&](std::size_t pixel) HWY_ATTR {
      groups[count] = {static_cast<std::uint32_t>(pixel)};
      counts_[count++] = union_.count(pixel);
    });
    blend({groups.data(), count}, color);
  }

  /// Each sample takes the colour of the latest piece over it. Going from the latest back, those
  /// are the samples that a piece adds to the union.
  HWY_NOINLINE void paint_mixed_layer(std::span<const Piece* const> pieces) {
    for (const Piece* piece : pieces) {
      const std::span<const Group> groups = crossings_.next();
      add_to_union(groups);
      const Floats paint = opaque_paint(piece->color) * floats(piece->color.a);
      for (const Group group : groups) {
        const std::size_t pixel = group.pixel();
        const Counts counts = SumOfLanes(kCounts, union_.count(pixel));
        const Counts added = counts - Set(kCounts, exchange_counted(pixel, GetLane(counts)));
        for (int k = 0; k < kGroup; k += kPixelsAtOnce) {
          // Integer sums do not depend on the order of the pieces that share a sequence number.
          std::int32_t* const sums = &sums_[4 * (pixel + k)];
          store(load(sums) + ConvertTo(kInts, paint * spread(added, k)), sums);
        }
      }
    }
    union_.drain([&](std::size_t pixel) HWY_ATTR {
      for (int k = 0; k < kGroup; k += kPixelsAtOnce) {
        std::int32_t* const sums = &sums_[4 * (pixel + k)];
        const Floats over = to_floats(load(sums)) / floats(255 * kSamples);
        const Floats shows_through = floats(1) - hn::Broadcast<3>(over) / floats(255);
        store(over + load(colors_.at(pixel + k)) * shows_through, colors_.at(pixel + k));
        inked_ |= any(load(sums) > ints(0));
        store(ints(0), sums);
      }
      exchange_counted(pixel, 0);
    });
  }

  /// Of a group, packed as in Counts.
  std::uint64_t exchange_counted(std::size_t pixel, std::uint64_t counts) {
    std::uint64_t before = 0;
    std::memcpy(&before, &counted_[pixel], sizeof before);
    std::memcpy(&counted_[pixel], &counts, sizeof counts);
    return before;
  }

  Crossings crossings_;
  TileColors colors_;
  Union union_;
  Counts counts_[kMostGroups];
  alignas(64) std::array<std::int32_t, 4 * (kTilePixels + kGroup)> sums_{};
  std::array<std::uint16_t, kTilePixels + kGroup> counted_{};
  std::vector<Layer> layers_;
  bool inked_ = false;
};

void paint_bands(Painting& painting) {
  Image& image = painting.image;
  const Rgba8 background = painting.background.a == 0 ? Rgba8{0, 0, 0, 0} : painting.background;
  TileLists lists;
  Buffer<TilePainter> painter;  // One, from the first use on.
  for (int band = 0; (band = painting.next_band++) < band_count(image.size());) {
    const int top = band * kTileHeight;
    const int rows = std::min(kTileHeight, image.height() - top);
    lists.sort(painting.bins, band, image.width());
    std::ranges::fill(
        image.pixels().subspan(std::size_t{1} * top * image.width(), rows * image.width()),
        background);
    for (int left = 0, tile = 0; left < image.width(); left += kTileWidth, ++tile) {
      if (lists.in_tile(tile).empty()) continue;
      if (painter.empty()) painter.emplace_back(background);
      painter.front().paint(lists.in_tile(tile), left, top);
      painter.front().take_tile(left, top, rows, image);
    }
  }
  if (!painter.empty() && painter.front().inked()) painting.inked = true;
}

}  // namespace
}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pinhole {

void paint_tiles(Painting& painting, Simd simd) {
  PINHOLE_KERNEL(simd, paint_bands)(painting);
}

}  // namespace pinhole
#endif
