#include "raster/targets/pass_target.hpp"

#include <glm/matrix.hpp>

#include "simd/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "raster/targets/pass_target.cpp"
#include <hwy/foreach_target.h>

#include "raster/cover/blocks-inl.h"
#include "raster/resolve/spans-inl.h"
#include "raster/shade/interpolate-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {
namespace {

/// At one sample a pixel, a cell is 4×4 pixels and a vector some of its rows.
constexpr int kCellSide = 4;
constexpr int kBlockPixels = kCellSide * kBlockSide;

class PassWriter {
 public:
  HWY_INLINE PassWriter(const PassTarget& target, Tile& tile)
      : target_(target), frame_(target.frame), passes_(target.passes), tile_(tile) {
    set_span_shape<kCellSide>(pixels_);
  }

  HWY_INLINE void write_block(int block) {
    const PixelRect& rect = tile_.rect;
    const int left = block_left(block) * kCellSide;
    const int top = block_top(block) * kCellSide;
    if (left >= rect.width() || top >= rect.height()) return;
    if (tile_.opaque.cover[block] == kBackgroundCover && tile_.translucent_covers[block].empty()) {
      const int x = rect.left + left;
      const int y = rect.top + top;
      target_.take_empty(rect & PixelRect::of(x, y, x + kBlockPixels - 1, y + kBlockPixels - 1));
      return;
    }
    open_block(tile_, tile_.opaque, block);
    for (int sample = 0; sample < kBlockSamples; sample += kLanes) {
      const int cell = sample / kCellSamples;
      write_span(offset_in_block(block, sample), left + cell % kBlockSide * kCellSide,
                 top + cell / kBlockSide * kCellSide + sample % kCellSamples / kCellSide);
    }
  }

 private:
  HWY_INLINE void write_span(int offset, int left, int top) {
    Floats depth = load(&tile_.opaque.depth[offset]);
    Lanes<RecordId> records;
    records.set(load(&tile_.opaque.record[offset]));
    const SpanOrigin origin{static_cast<float>(left), static_cast<float>(top)};
    if (tile_.translucent_bytes != 0) {
      take_layers(offset, origin, depth, records);
    }

    const Floats x = floats(origin.x) + pixels_.center_x;
    const Floats y = floats(origin.y) + pixels_.center_y;
    const auto over_screen = [&](const std::array<float, 4>& row) HWY_ATTR {
      return apply_row(row, x + floats(tile_.rect.left), y + floats(tile_.rect.top), depth);
    };
    const Mask is_drawn = records.get() > ints(kNoRecord);
    Floats distance = over_screen(target_.distance_rows[0]) / over_screen(target_.distance_rows[1]);
    if (frame_.purpose == Purpose::passes) {
      distance = read_records(records, x, y, distance, left, top);
    }
    if (passes_.depth.empty()) return;
    SpanWriter(passes_.depth.data(), passes_.size.width, tile_.rect)
        .write<kCellSide>(left, top, hn::IfThenElseZero(is_drawn, bits_of(distance)));
  }

  /// The nearest layer that is at least half opaque takes the place of the opaque sample. A shadow
  /// map averages squares of four pixels, so there each of them asks for another opacity.
  HWY_NOINLINE void take_layers(int offset, SpanOrigin origin, Floats& depth,
                                Lanes<RecordId>& records) {
    const LayerStack& stack = tile_.layers[offset / kLanes];
    pixels_.count = 1;
    pixels_.places[0] = origin;
    const Ints lane = hn::Iota(kInts, 0);
    const Ints in_square =
        (lane & ints(1)) +
        ((hn::ShiftRight<2>(lane) + ints(static_cast<int>(origin.y))) & ints(1)) * ints(2);
    const Ints least =
        frame_.purpose == Purpose::depth ? in_square * ints(64) + ints(31) : ints(127);
    Mask waiting = all_lanes();
    for (std::size_t at = 0; at < stack.size() && any(waiting); at += LayerTarget::kLayerWords) {
      const Ints layer = load(&stack[at + kLanes]);
      layer_records_[0].set(layer);
      shade_plain(frame_, tile_, pixels_, layer_records_, colors_, shaders_);
      const Mask counts =
          hn::And(waiting, hn::And(layer > ints(kNoRecord), top_bits<8>(colors_[0]) > least));
      depth = select(counts, bits_as_floats(load(&stack[at])), depth);
      records.set(select(counts, layer, records.get()));
      waiting = hn::AndNot(counts, waiting);
      if (tile_.undrawn_depth && !any(waiting)) {
        close_samples(tile_, offset, at + LayerTarget::kLayerWords);
      }
    }
  }

  /// Writes the normals and ids. Returns the distances, which for faces come from their positions:
  /// their depths may have been moved to keep strokes in front.
  HWY_NOINLINE Floats read_records(const Lanes<RecordId>& records, Floats x, Floats y,
                                   Floats distance, int left, int top) {
    const AnyRecords words(tile_.records.data(), records.values.data());
    const Vec4s identity = words[0];
    const Mask is_face = bits_of(identity.y) > ints(kFlatShader);
    const RecordLayout layout(Shader{.lit = true, .has_positions = true});
    const Interpolator at(words, x, y);
    if (!passes_.normal.empty()) {
      const Vec3s seen = xyz(at.value(layout.normal));
      const glm::mat3& m = target_.world_from_light;
      const Vec3s normal = select(is_face,
                                  direction_of(broadcast(m[0]) * seen.x + broadcast(m[1]) * seen.y +
                                               broadcast(m[2]) * seen.z),
                                  thrice(floats(0)));
      std::array<glm::vec3, kLanes> normals;
      hn::StoreInterleaved3(normal.x, normal.y, normal.z, kFloats, &normals[0].x);
      write(normals, left, top, passes_.normal);
    }
    if (!passes_.id.empty()) {
      Lanes<Order> orders;
      orders.set(bits_of(identity.x));
      std::array<std::uint16_t, kLanes> ids;
      for (int lane = 0; lane < kLanes; ++lane) ids[lane] = id_of(orders[lane]);
      write(ids, left, top, passes_.id);
    }
    return select(is_face, hn::Neg(at.value(layout.position).z), distance);
  }

  HWY_INLINE std::uint16_t id_of(Order order) {
    if (order == 0) return 0;
    if (order < first_order_ || order >= end_order_) {
      const std::size_t draw = frame_.draw_of(order);
      first_order_ = frame_.sources[draw].first_face;
      end_order_ =
          draw + 1 < frame_.sources.size() ? frame_.sources[draw + 1].first_face : INT32_MAX;
      id_ = frame_.list->draws[draw].id;
    }
    return id_;
  }

  template <class Pixel>
  HWY_INLINE void write(const std::array<Pixel, kLanes>& span, int left, int top,
                        Buffer<Pixel>& image) const {
    const PixelRect& rect = tile_.rect;
    const int width = std::min(kCellSide, rect.width() - left);
    for (int row = 0; row < std::min(kLanes / kCellSide, rect.height() - top); ++row) {
      const std::size_t start = std::size_t{1} * (rect.top + top + row) * passes_.size.width;
      for (int k = 0; k < width; ++k) {
        image[start + rect.left + left + k] = span[row * kCellSide + k];
      }
    }
  }

  const PassTarget& target_;
  const Frame& frame_;
  Passes& passes_;
  Tile& tile_;
  Pixels pixels_;
  PixelBatch<Lanes<RecordId>> layer_records_;
  PixelBatch<Ints> colors_, shaders_;
  /// The orders of the draw that was last looked up, and its id.
  Order first_order_ = 0;
  Order end_order_ = 0;
  std::uint16_t id_ = 0;
};

void write_passes(const PassTarget& target, Tile& tile) {
  PassWriter writer(target, tile);
  for (int block = 0; block < kTileBlocks; ++block) writer.write_block(block);
}

std::vector<SampleEntry> entries_at(Tile& tile, int x, int y, int sample) {
  const SampleGrid& grid = *tile.grid;
  const int column = x >> grid.cell_width_bits;
  const int row = y >> grid.cell_height_bits;
  const int pixel = (y - (row << grid.cell_height_bits)) * 4 + x - (column << grid.cell_width_bits);
  const int offset = cell_offset(column, row) + pixel * grid.samples + sample;
  open_block(tile, tile.opaque, block_of(column, row));

  std::vector<SampleEntry> entries;
  if (tile.translucent_bytes != 0) {
    const LayerStack& stack = tile.layers[offset / kLanes];
    for (std::size_t at = offset % kLanes; at < stack.size(); at += LayerTarget::kLayerWords) {
      entries.push_back({std::bit_cast<float>(stack[at]), stack[at + kLanes]});
    }
  }
  entries.push_back({tile.opaque.depth[offset], tile.opaque.record[offset]});
  std::erase_if(entries, [](const SampleEntry& entry) { return entry.record == kNoRecord; });
  return entries;
}

}  // namespace
}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pinhole {

PassTarget::PassTarget(Simd simd, const Frame& drawn, Passes& wanted)
    : frame(drawn),
      passes(wanted),
      distance_rows(),
      world_from_light(glm::transpose(glm::dmat3(drawn.list->lighting.light_from_world))),
      simd_(simd) {
  const glm::mat4 rows(glm::transpose(frame.light_from_screen()));
  distance_rows = {{{-rows[2].x, -rows[2].y, -rows[2].z, -rows[2].w},
                    {rows[3].x, rows[3].y, rows[3].z, rows[3].w}}};
}

bool PassTarget::take_empty(const PixelRect& rect) const {
  const auto clear = [&]<class Pixel>(Buffer<Pixel>& pass) {
    if (!pass.empty()) fill_rect(pass.data(), passes.size.width, rect, Pixel(0));
  };
  clear(passes.depth);
  clear(passes.normal);
  clear(passes.id);
  return true;
}

void PassTarget::take(Tile& tile) const {
  PINHOLE_KERNEL(simd_, write_passes)(*this, tile);
}

std::vector<SampleEntry> entries_at(Simd simd, Tile& tile, int x, int y, int sample) {
  return PINHOLE_KERNEL(simd, entries_at)(tile, x, y, sample);
}

}  // namespace pinhole
#endif
