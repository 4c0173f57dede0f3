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

}  // namespace

PixelRect pixels_under(std::span<const Mark> marks, Size image) {
  Interval x = extremes(marks.front().x);
  Interval y = extremes(marks.front().y);
  for (const Mark& mark : marks) {
    x = {std::min(x.low, extremes(mark.x).low), std::max(x.high, extremes(mark.x).high)};
    y = {std::min(y.low, extremes(mark.y).low), std::max(y.high, extremes(mark.y).high)};
  }
  const BinRange columns = bins_under(x, image.width, 0);
  const BinRange rows = bins_under(y, image.height, 0);
  return PixelRect::of(columns.first, rows.first, columns.last, rows.last);
}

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

void Bins::add(const Mark& mark, bool translucent) {
  const BinRange box = bins_under(extremes(mark.x), grid_.image.width, grid_.width_bits);
  const BinRange rows = bins_under(extremes(mark.y), grid_.image.height, grid_.height_bits);
  const bool sprawls = (box.last - box.first) * (rows.last - rows.first) > 1;
  for (int row = rows.first; row <= rows.last; ++row) {
    BinRange columns = box;
    if (sprawls) {
      const Interval reach =
          reach_between(mark, static_cast<float>((row << grid_.height_bits) - 1),
                        static_cast<float>(((row + 1) << grid_.height_bits) + 1));
      columns = bins_under(reach, grid_.image.width, grid_.width_bits);
    }
    for (int column = columns.first; column <= columns.last; ++column) {
      Bin& bin = bins_[row * grid_.columns + column];
      (translucent ? bin.translucent_marks : bin.opaque_marks).push_back(mark);
    }
  }
}

}  // namespace pinhole
