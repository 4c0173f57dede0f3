#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "pinhole/buffer.hpp"
#include "pipeline/clipper.hpp"
#include "pipeline/mark.hpp"
#include "raster/sample_grid.hpp"

namespace pinhole {

/// A run of one draw's triangles or points that may touch a part of the image: a cluster, a single
/// large triangle, or a part of a clipped one.
struct Run {
  enum class Kind : std::uint8_t { triangles, points };

  const ClippedTriangle* part;  ///< Null unless the triangle was clipped.
  PixelRect rect;
  float nearest_depth;
  std::uint32_t draw;
  std::uint32_t first;  ///< Packet · 16 + lane.
  std::uint16_t count;
  Kind kind;
  bool translucent;
};

/// A bin's marks carry their Order in `sequence`.
struct Bin {
  std::vector<Run> runs;
  Buffer<Mark> opaque_marks;
  Buffer<Mark> translucent_marks;
};

/// The image as equal rectangles, each drawn by one thread.
struct BinGrid {
  BinGrid() = default;
  /// Bins are one tile each, unless that would make too many.
  BinGrid(Size image_size, Size tile);

  int count() const { return columns * rows; }
  PixelRect rect(int bin) const;

  Size image;
  int width_bits = 0;
  int height_bits = 0;
  int columns = 0;
  int rows = 0;
};

/// One thread's share of the geometry, sorted by where it may appear. Which thread took what does
/// not show in the image, since depth and order alone decide every sample.
class Bins {
 public:
  explicit Bins(const BinGrid& grid) { reset(grid); }
  void reset(const BinGrid& grid);

  void add(const Run& run) {
    for_bins_under(run.rect, [&](int bin) { append(bins_[bin].runs, run); });
  }
  void add(const Mark& mark, std::uint32_t order, bool translucent, const PixelRect& rect) {
    for_bins_under(rect, [&](int bin) { add(mark, order, translucent, bin); });
  }
  void add(const Mark& mark, std::uint32_t order, bool translucent, int bin) {
    append(translucent ? bins_[bin].translucent_marks : bins_[bin].opaque_marks, mark).sequence =
        order;
  }
  const BinGrid& grid() const { return grid_; }
  /// A copy that lasts until `reset`.
  const ClippedTriangle* keep(const ClippedTriangle& part) { return &parts_.emplace_back(part); }

  const Bin& operator[](int bin) const { return bins_[bin]; }
  std::span<Bin> all() { return bins_; }

 private:
  /// Too many lists grow at once for the processor to foresee which lines they will need.
  template <class List, class Item>
  static Item& append(List& list, const Item& item) {
    constexpr std::size_t kAhead = 4;
    if (list.capacity() - list.size() > kAhead) {
      __builtin_prefetch(list.data() + list.size() + kAhead);
    }
    return list.emplace_back(item);
  }

  template <class Visit>
  void for_bins_under(const PixelRect& rect, const Visit& visit) {
    const int left = rect.left >> grid_.width_bits;
    const int right = rect.right >> grid_.width_bits;
    for (int row = rect.top >> grid_.height_bits, last = rect.bottom >> grid_.height_bits;
         row <= last; ++row) {
      for (int column = left; column <= right; ++column) visit(row * grid_.columns + column);
    }
  }

  BinGrid grid_;
  std::vector<Bin> bins_;
  std::deque<ClippedTriangle> parts_;
};

}  // namespace pinhole
