#include "raster/bins.hpp"

#include <algorithm>
#include <bit>
#include <limits>

namespace pinhole {
namespace {

constexpr int kMostBins = 2048;
/// Snapping moves a corner by less than this many pixels.
constexpr float kSnapSlack = 1.0F / 128;

struct Interval {
  float low;
  float high;
};

Interval extremes(const std::array<float, 4>& values) {
  return {std::min(std::min(values[0], values[1]), std::min(values[2], values[3])),
          std::max(std::max(values[0], values[1]), std::max(values[2], values[3]))};
}

/// The x that a mark reaches between two heights. A long diagonal misses most of its box.
Interval reach_between(const Mark& mark, float top, float bottom) {
  Interval reach{std::numeric_limits<float>::max(), std::numeric_limits<float>::lowest()};
  for (std::size_t from = 0; from < 4; ++from) {
    const std::size_t to = (from + 1) % 4;
    const float rise = mark.y[to] - mark.y[from];
    if (std::max(mark.y[from], mark.y[to]) < top || std::min(mark.y[from], mark.y[to]) > bottom) {
      continue;
    }
    for (const float y : {top, bottom}) {
      const float t = rise == 0 ? 0 : std::clamp((y - mark.y[from]) / rise, 0.0F, 1.0F);
      const float x = mark.x[from] + (mark.x[to] - mark.x[from]) * t;
      reach = {std::min(reach.low, x - 1), std::max(reach.high, x + 1)};
    }
  }
  return reach;
}

struct BinRange {
  int first;
  int last;
};

BinRange bins_under(Interval pixels, int image_side, int bin_bits) {
  const auto side = static_cast<float>(image_side);
  if (pixels.high < 0 || pixels.low > side) return {0, -1};
  return {static_cast<int>(std::max(pixels.low - kSnapSlack, 0.0F)) >> bin_bits,
          static_cast<int>(std::min(pixels.high + kSnapSlack, side - 1)) >> bin_bits};
}

BinRange columns_in_row(const Mark& mark, int row, const BinGrid& grid) {
  const auto top = static_cast<float>(row << grid.height_bits);
  const auto bottom = static_cast<float>((row + 1) << grid.height_bits);
  return bins_under(reach_between(mark, top - 1, bottom + 1), grid.image.width, grid.width_bits);
}

}  // namespace

BinGrid::BinGrid(Size image_size, Size tile)
    : image(image_size),
      width_bits(std::countr_zero(static_cast<unsigned>(tile.width))),
      height_bits(std::countr_zero(static_cast<unsigned>(tile.height))) {
  for (;; ++(width_bits < height_bits ? width_bits : height_bits)) {
    columns = ((image.width - 1) >> width_bits) + 1;
    rows = ((image.height - 1) >> height_bits) + 1;
    if (count() <= kMostBins) break;
  }
}

PixelRect BinGrid::rect(int bin) const {
  const int left = bin % columns << width_bits;
  const int top = bin / columns << height_bits;
  return PixelRect::of(left, top, std::min(left + (1 << width_bits), image.width) - 1,
                       std::min(top + (1 << height_bits), image.height) - 1);
}

void Bins::reset(const BinGrid& grid) {
  grid_ = grid;
  bins_.resize(grid.count());
  for (Bin& bin : bins_) {
    bin.runs.clear();
    bin.opaque_marks.clear();
    bin.translucent_marks.clear();
  }
  parts_.clear();
}

void Bins::add(std::span<const Mark> marks, std::uint32_t first_order, bool translucent) {
  const BinGrid grid = grid_;
  const auto add_to_row = [&](const Mark& mark, int row, BinRange columns) {
    for (int column = columns.first; column <= columns.last; ++column) {
      Bin& bin = bins_[row * grid.columns + column];
      Mark& added = (translucent ? bin.translucent_marks : bin.opaque_marks).emplace_back(mark);
      added.sequence = mark.sequence + first_order;
      // The last frame's marks were read by another core, which has to give these lines up.
      constexpr std::uintptr_t kAhead = 8 * sizeof(Mark);
      __builtin_prefetch(reinterpret_cast<const char*>(&added) + kAhead, 1);
    }
  };
  for (const Mark& mark : marks) {
    const BinRange columns = bins_under(extremes(mark.x), grid.image.width, grid.width_bits);
    const BinRange rows = bins_under(extremes(mark.y), grid.image.height, grid.height_bits);
    const bool sprawls = (columns.last - columns.first) * (rows.last - rows.first) > 1;
    for (int row = rows.first; row <= rows.last; ++row) {
      add_to_row(mark, row, sprawls ? columns_in_row(mark, row, grid) : columns);
    }
  }
}

}  // namespace pinhole
