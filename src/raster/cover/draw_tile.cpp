#include "raster/cover/draw_tile.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "simd/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "raster/cover/draw_tile.cpp"
#include <hwy/foreach_target.h>

#include "raster/cover/layers-inl.h"
#include "raster/cover/marks-inl.h"
#include "raster/cover/points-inl.h"
#include "raster/cover/triangles-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {
namespace {

constexpr std::size_t kMostKeptLayerBytes = std::size_t{96} << 20;

class TileDrawer {
 public:
  TileDrawer(const Frame& frame, std::size_t max_bytes, Tile& tile)
      : frame_(frame), max_bytes_(max_bytes), tile_(tile) {}

  bool draw(const TileContents& contents) {
    begin();
    const auto first_translucent = std::ranges::partition_point(
        contents.runs, [](const Run& run) { return !run.translucent; });
    if (HWY_UNLIKELY(frame_.any_overwrites)) {
      draw_in_scene_order({contents.runs.begin(), first_translucent}, contents.opaque_marks);
    } else {
      draw_runs<OpaqueTarget>({contents.runs.begin(), first_translucent});
      for (const std::span<const Mark> marks : contents.opaque_marks) {
        draw_opaque(marks, tile_.opaque);
      }
    }
    draw_layers({first_translucent, contents.runs.end()}, contents);
    draw_translucent_strokes(contents.translucent_marks);
    if (!fits()) return false;
    sort_layers(tile_);
    return true;
  }

 private:
  void begin() {
    tile_.grid = &frame_.grid;
    tile_.undrawn_depth.reset();
    tile_.covers.assign(1, {0, 0, kNoDepth, 0, 0, kNoDepth, kNoRecord});

    if (tile_.translucent_bytes != 0) {
      for (int block = 0; block < kTileBlocks; ++block) {
        tile_.translucent_covers[block].clear();
        if (tile_.opaque.cover[block] == kOpenBlock) clear_layers(block);
      }
      tile_.unsorted_layers.reset();
      tile_.translucent_bytes = 0;
    }
    clear(tile_.opaque);

    tile_.records_used = 0;
    make_room(1);
    open_records(tile_,
                 flat_identity(ints(0), ints(std::bit_cast<std::int32_t>(frame_.background))));
    keep_records(tile_, 1);
  }

  /// Stacks keep their memory from tile to tile, up to their share of the limit.
  void clear_layers(int block) {
    constexpr std::size_t kMostWords =
        kMostKeptLayerBytes / sizeof(std::int32_t) / (kTileSamples / kLanes);
    for (int sample = 0; sample < kBlockSamples; sample += kLanes) {
      LayerStack& stack = tile_.layers[offset_in_block(block, sample) / kLanes];
      stack.capacity() > kMostWords ? LayerStack().swap(stack) : stack.clear();
    }
  }

  bool fits() const {
    return tile_.records_used * sizeof(float) + tile_.translucent_bytes <= max_bytes_;
  }

  /// For the records of so many more primitives. It can move the records.
  void make_room(std::size_t primitives) {
    const std::size_t needed =
        tile_.records_used + (primitives + 2 * kLanes) * 4 * RecordLayout::kMostVec4s;
    if (tile_.records.size() < needed) tile_.records.resize(2 * needed, 0);
  }

  template <class Target>
  Target target() {
    if constexpr (!Target::kHides) tile_.layers.resize(kTileSamples / kLanes);
    return {tile_, tile_.opaque, tile_.records.data()};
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

  /// Nothing shows at or behind `hidden_depth`, which this moves forward as it finds out.
  HWY_INLINE const Run* first_not_hidden(const Run* run, const Run* end, float& hidden_depth) {
    for (; run != end; ++run) {
      if (run->nearest_depth <= hidden_depth) continue;
      if (end - run > 2) prefetch_whole(frame_.sources[run[2].draw]);
      if (!hides(tile_.opaque, cells_under(run->rect), run->nearest_depth)) break;
      const PixelRect inside = run->rect & tile_.rect;
      if (inside.width() == tile_.rect.width() && inside.height() == tile_.rect.height()) {
        hidden_depth = run->nearest_depth;
      }
    }
    return run;
  }

  /// Looks one run ahead, so that its packets are on their way from memory in time.
  template <class Target>
  void draw_runs(std::span<const Run> runs) {
    const Run* const end = runs.data() + runs.size();
    float hidden_depth = kNoDepth;
    for (const Run* next = first_not_hidden(runs.data(), end, hidden_depth);
         next != end && fits();) {
      const Run& run = *next;
      next = first_not_hidden(next + 1, end, hidden_depth);
      Prefetcher ahead(frame_, next == end ? nullptr : next);
      make_room(run.count);
      if (run.kind == Run::Kind::triangles) {
        draw_triangles(frame_, run, tile_, target<Target>(), ahead);
      } else {
        draw_points(frame_, run, tile_, target<Target>(), ahead);
      }
    }
  }

  /// Behind many translucent layers nothing more can show. So whenever layers pile up with most
  /// runs still to come, the target resolves the tile as it stands and makes such samples opaque.
  /// The depth test then skips the runs behind them.
  void draw_layers(std::span<const Run> runs, const TileContents& contents) {
    constexpr std::size_t kRunsAtOnce = 16;
    constexpr std::size_t kBytesPerSample = 8 * (sizeof(float) + sizeof(RecordId));
    const std::size_t pile =
        kBytesPerSample * tile_.rect.width() * tile_.rect.height() * frame_.grid.samples;
    std::size_t drawn = 0;
    for (std::size_t due = pile; 3 * (drawn + kRunsAtOnce) < runs.size() && fits();) {
      draw_runs<LayerTarget>(runs.subspan(drawn, kRunsAtOnce));
      drawn += kRunsAtOnce;
      const std::size_t before = tile_.translucent_bytes;
      if (before < due || !fits() || !contents.target.takes_early()) continue;
      sort_layers(tile_);
      tile_.undrawn_depth =
          contents.translucent_marks.empty() ? runs[drawn].nearest_depth : -kNoDepth;
      contents.target.take(tile_);
      tile_.undrawn_depth.reset();
      const std::size_t after = tile_.translucent_bytes;
      due = after < before / 8 * 7 ? after + std::max(after / 2, pile / 2) : 3 * after;
    }
    draw_runs<LayerTarget>(runs.subspan(drawn));
  }

  void draw_opaque(std::span<const Mark> marks, Visibility& visibility) {
    constexpr std::size_t kMarksAtOnce = 512;
    for (std::size_t first = 0; first < marks.size() && fits(); first += kMarksAtOnce) {
      make_room(kMarksAtOnce);
      draw_marks(frame_, marks.subspan(first, std::min(kMarksAtOnce, marks.size() - first)), tile_,
                 {tile_, visibility, tile_.records.data()}, last_mark_record_);
    }
  }

  /// Faces that ignore depth replace what came before them, and hide what comes after as usual.
  HWY_NOINLINE void draw_in_scene_order(std::vector<Run> runs,
                                        std::span<const std::span<const Mark>> mark_lists) {
    std::vector<Mark> marks;
    for (const auto list : mark_lists) marks.insert(marks.end(), list.begin(), list.end());
    std::ranges::sort(runs, {}, &Run::draw);
    std::ranges::sort(marks, {}, &Mark::sequence);
    auto next_run = runs.begin();
    auto next_mark = marks.begin();
    for (auto run = runs.begin(); run != runs.end(); ++run) {
      if (run->kind != Run::Kind::triangles || !frame_.states[run->draw].overwrites) continue;
      const auto later_mark = std::ranges::lower_bound(
          marks, static_cast<std::uint32_t>(frame_.sources[run->draw].first_face), {},
          &Mark::sequence);
      draw_runs<OpaqueTarget>({std::exchange(next_run, run + 1), run});
      draw_opaque({std::exchange(next_mark, later_mark), later_mark}, tile_.opaque);
      overwrite(*run);
    }
    draw_runs<OpaqueTarget>({next_run, runs.end()});
    draw_opaque({next_mark, marks.end()}, tile_.opaque);
  }

  /// Each triangle is drawn alone, and then takes the samples that hold anything earlier.
  void overwrite(Run run) {
    Prefetcher none(frame_, nullptr);
    Visibility& alone = tile_.alone;
    Visibility& opaque = tile_.opaque;
    for (int left = std::exchange(run.count, 1); left > 0 && fits(); --left, ++run.first) {
      make_room(1);
      clear(alone);
      draw_triangles(frame_, run, tile_, OpaqueTarget{tile_, alone, tile_.records.data()}, none);
      for_drawn_alone([&](int offset, const Samples& samples) HWY_ATTR {
        RecordId* const records = &opaque.record[offset];
        const Mask wins =
            hn::And(samples.covered, later_than(tile_.records.data(), samples.record, records));
        store(select(wins, samples.depth, load(&opaque.depth[offset])), &opaque.depth[offset]);
        store(select(wins, samples.records, load(records)), records);
      });
    }
    opaque.farthest.fill(kNoDepth);
  }

  /// Each stroke, and each round point, is drawn alone as if opaque, and then becomes one layer.
  void draw_translucent_strokes(std::span<const Mark> marks) {
    while (!marks.empty() && fits()) {
      const auto order = static_cast<Order>(marks.front().sequence);
      const DrawSources& sources = frame_.sources[frame_.draw_of(order)];
      const Order first = order >= sources.first_point ? order : sources.first_segment;
      const auto end = std::ranges::find_if(
          marks, [&](const Mark& mark) { return static_cast<Order>(mark.sequence) < first; });
      clear(tile_.alone);
      draw_opaque({marks.begin(), end}, tile_.alone);
      const LayerTarget layers = target<LayerTarget>();
      for_drawn_alone([&](int offset, const Samples& samples)
                          HWY_ATTR { layers.put(offset, samples); });
      marks = {end, marks.end()};
    }
  }

  /// Calls `take(offset, samples)` for all that is in `alone`, with the opaque samples written out.
  template <class Take>
  HWY_INLINE void for_drawn_alone(const Take& take) {
    Visibility& alone = tile_.alone;
    for (int block = 0; block < kTileBlocks; ++block) {
      if (alone.cover[block] == kBackgroundCover) continue;
      open_block(tile_, alone, block);
      open_block(tile_, tile_.opaque, block);
      for (int sample = 0; sample < kBlockSamples; sample += kLanes) {
        const int offset = offset_in_block(block, sample);
        const Ints records = load(&alone.record[offset]);
        const Mask covered = records > ints(kNoRecord);
        if (!any(covered)) continue;
        const RecordId any_record = alone.record[offset + hn::FindKnownFirstTrue(kInts, covered)];
        take(offset, Samples{covered, load(&alone.depth[offset]), records, any_record});
      }
    }
  }

  const Frame& frame_;
  std::size_t max_bytes_;
  Tile& tile_;
  RecordId last_mark_record_ = kNoRecord;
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
