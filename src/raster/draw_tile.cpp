#include "raster/draw_tile.hpp"

#include <algorithm>
#include <bit>

#include "core/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "raster/draw_tile.cpp"
#include <hwy/foreach_target.h>

#include "raster/marks-inl.h"
#include "raster/triangles-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {
namespace {

class TileDrawer {
 public:
  TileDrawer(const Frame& frame, std::size_t max_bytes, Tile& tile)
      : frame_(frame), max_bytes_(max_bytes), tile_(tile) {}

  bool draw(const TileContents& contents) {
    begin();
    const auto first_translucent = std::ranges::partition_point(
        contents.runs, [](const Run& run) { return !run.translucent; });
    draw_runs<OpaqueTarget>({contents.runs.begin(), first_translucent});
    for (const std::span<const Mark> marks : contents.opaque_marks)
      draw_opaque(marks, tile_.opaque);
    draw_runs<LayerTarget>({first_translucent, contents.runs.end()});
    draw_translucent_strokes(contents.translucent_marks);
    return fits();
  }

 private:
  void begin() {
    const PixelRect cells = cells_under(tile_.rect);
    // The resolve reads sixteen pixels at a time, which at 16 samples is more than a block.
    tile_.columns = (cells.right | (std::max(kBlockSide, frame_.grid.samples) - 1)) + 1;
    tile_.rows = (cells.bottom | (kBlockSide - 1)) + 1;
    clear(tile_.opaque, tile_.columns, tile_.rows);

    if (tile_.layer_bytes > max_bytes_ / 16) tile_.layers.clear();  // Gives the memory back.
    if (tile_.layer_bytes != 0) std::ranges::for_each(tile_.layers, &LayerStack::clear);
    tile_.layer_bytes = 0;

    tile_.records_used = 0;
    make_room(1);
    open_records(tile_,
                 flat_identity(ints(0), ints(std::bit_cast<std::int32_t>(frame_.background))));
    keep_records(tile_, 1);
  }

  bool fits() const { return tile_.records_used * sizeof(Quad) + tile_.layer_bytes <= max_bytes_; }

  /// For the records of so many more primitives. It can move the records.
  void make_room(std::size_t primitives) {
    const std::size_t needed =
        tile_.records_used + (primitives + 2 * kLanes) * RecordLayout::kMostQuads;
    if (tile_.records.size() < needed) tile_.records.resize(2 * needed);
  }

  template <class Target>
  Target target() {
    if constexpr (Target::kHides) {
      return {tile_.opaque, tile_.records.data()};
    } else {
      tile_.layers.resize(kTileSamples / kLanes);
      return {tile_.opaque, tile_.records.data(), tile_};
    }
  }

  /// The tile's cells under some of the image's pixels.
  PixelRect cells_under(const PixelRect& pixels) const {
    const PixelRect inside = pixels & tile_.rect;
    const int width_bits = frame_.grid.cell_width_bits;
    const int height_bits = frame_.grid.cell_height_bits;
    return PixelRect::of((inside.left - tile_.rect.left) >> width_bits,
                         (inside.top - tile_.rect.top) >> height_bits,
                         (inside.right - tile_.rect.left) >> width_bits,
                         (inside.bottom - tile_.rect.top) >> height_bits);
  }

  template <class Target>
  void draw_runs(std::span<const Run> runs) {
    for (const Run& run : runs) {
      if (!fits()) return;
      if (hides(tile_.opaque, cells_under(run.rect), run.nearest_depth)) continue;
      make_room(run.count);
      if (run.kind == Run::Kind::triangles) {
        draw_triangles(frame_, run, tile_, target<Target>());
      } else {
        draw_points(frame_, run, tile_, target<Target>());
      }
    }
  }

  void draw_opaque(std::span<const Mark> marks, Visibility& visibility) {
    constexpr std::size_t kMarksAtOnce = 256;
    for (std::size_t first = 0; first < marks.size() && fits(); first += kMarksAtOnce) {
      make_room(kMarksAtOnce);
      draw_marks(frame_, marks.subspan(first, std::min(kMarksAtOnce, marks.size() - first)), tile_,
                 {visibility, tile_.records.data()});
    }
  }

  /// Each stroke is drawn alone as if opaque, and then becomes one layer.
  void draw_translucent_strokes(std::span<const Mark> marks) {
    if (!marks.empty()) clear(tile_.stroke, tile_.columns, tile_.rows);
    while (!marks.empty() && fits()) {
      const auto order = static_cast<Order>(marks.front().sequence);
      const Order first_segment = std::prev(std::ranges::upper_bound(frame_.sources, order, {},
                                                                     &DrawSources::first_segment))
                                      ->first_segment;
      const auto end = std::ranges::find_if(marks, [&](const Mark& mark) {
        return static_cast<Order>(mark.sequence) < first_segment;
      });
      const std::span<const Mark> stroke(marks.begin(), end);
      draw_opaque(stroke, tile_.stroke);
      move_stroke_to_layers(cells_under(pixels_under(stroke, frame_.list->size)));
      marks = {end, marks.end()};
    }
  }

  void move_stroke_to_layers(const PixelRect& cells) {
    const LayerTarget layers = target<LayerTarget>();
    Visibility& stroke = tile_.stroke;
    // Large marks are drawn by whole blocks, which reach past the image's border.
    constexpr int kInBlock = kBlockSide - 1;
    for (int row = cells.top; row <= (cells.bottom | kInBlock); ++row) {
      for (int offset = cell_offset(cells.left, row);
           offset < cell_offset((cells.right | kInBlock) + 1, row); offset += kLanes) {
        const Ints records = load(&stroke.record[offset]);
        const Mask covered = records > ints(kNoRecord);
        if (!any(covered)) continue;
        const RecordId any_record = stroke.record[offset + hn::FindKnownFirstTrue(kInts, covered)];
        layers.put(offset, {covered, load(&stroke.depth[offset]), records, any_record});
        store(floats(kNoDepth), &stroke.depth[offset]);
        store(ints(kNoRecord), &stroke.record[offset]);
      }
    }
    stroke.farthest.fill(kNoDepth);
  }

  const Frame& frame_;
  std::size_t max_bytes_;
  Tile& tile_;
};

bool draw_tile(const Frame& frame, const TileContents& contents, std::size_t max_bytes,
               Tile& tile) {
  return TileDrawer(frame, max_bytes, tile).draw(contents);
}

}  // namespace
}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pinhole {

bool draw_tile(Simd simd, const Frame& frame, const TileContents& contents, std::size_t max_bytes,
               Tile& tile) {
  return PINHOLE_KERNEL(simd, draw_tile)(frame, contents, max_bytes, tile);
}

}  // namespace pinhole
#endif
