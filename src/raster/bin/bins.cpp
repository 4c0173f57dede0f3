#include "raster/bin/bins.hpp"

#include <algorithm>
#include <bit>

namespace pinhole {
namespace {

constexpr int kMostBins = 2048;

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

}  // namespace pinhole
