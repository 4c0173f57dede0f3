#include "raster/tiler.hpp"

#include <tbb/enumerable_thread_specific.h>

#include <atomic>
#include <mutex>
#include <optional>

#include "base/parallel.hpp"
#include "raster/bin/bin_draw.hpp"
#include "raster/bin/frame_bins.hpp"
#include "raster/bin/mark_bands.hpp"
#include "raster/bin_painter.hpp"
#include "raster/targets/pass_target.hpp"

namespace pinhole {

namespace {

PixelRect whole_image(Size size) {
  return PixelRect::of(0, 0, size.width - 1, size.height - 1);
}

}  // namespace

struct Tiler::Memory {
  Frame frame;
  FrameBins bins;
  tbb::enumerable_thread_specific<BinPainter> painters;
  std::size_t marks_made = 0;  ///< In the last frame, until they were past the budget.
  std::optional<MarkBands> bands;
};

Tiler::Tiler(Simd simd, std::size_t most_marks)
    : simd_(simd), most_marks_(most_marks), memory_(std::make_unique<Memory>()) {}

Tiler::~Tiler() = default;

std::size_t Tiler::mark_bytes() const {
  return memory_->marks_made * sizeof(Mark);
}

Frame& Tiler::bin(const DrawList& list, Purpose purpose, const ShadowViews* shadows) {
  Frame& frame = memory_->frame;
  frame.begin(list, purpose, shadows);
  FrameBins& bins = memory_->bins;
  bins.reset(BinGrid(list.size, tile_size(frame.grid)));

  // The budget takes a look at every draw, so it is worked out only for a frame with many marks.
  std::once_flag has_budget;
  std::size_t budget = 0;
  const auto is_past_budget = [&] {
    const std::size_t count = bins.marks_offered();
    if (count <= most_marks_) return false;
    std::call_once(has_budget, [&] { budget = mark_budget(list, most_marks_); });
    return count > budget;
  };
  const DrawMarkSink take = [&](const MarkBatch& batch) {
    if (!is_past_budget()) bins.add(simd_, batch, whole_image(list.size));
  };
  const LocalBins local_bins = [&]() -> Bins& { return bins.local(); };
  const std::size_t draws_per_task = list.draws.size() / 32 + 4;
  parallel_ranges(list.draws.size(), draws_per_task, [&](std::size_t first, std::size_t end) {
    for (auto draw = static_cast<std::uint32_t>(first); draw < end; ++draw) {
      frame.settle(draw);
      bin_draw(simd_, frame, draw, local_bins);
      if (!is_past_budget()) mark_draw(simd_, frame, draw, take);
    }
  });
  memory_->marks_made = bins.marks_offered();
  memory_->bands.reset();
  if (is_past_budget()) memory_->bands.emplace(simd_, frame, budget);
  return frame;
}

bool Tiler::paint_band(const RenderTarget& target, const PixelRect& band, const PixelRect& area) {
  const BinGrid& grid = memory_->bins.grid();
  const std::vector<const Bins*> shares = memory_->bins.shares();
  std::atomic<bool> anything_visible = false;
  parallel_ranges(grid.count(), 1, [&](int bin, int /*end*/) {
    const PixelRect rect = grid.rect(bin) & band;
    if (!(rect & area).empty() &&
        memory_->painters.local().paint(simd_, memory_->frame, shares, bin, rect, target)) {
      anything_visible.store(true, std::memory_order_relaxed);
    }
  });
  return anything_visible;
}

bool Tiler::paint(const RenderTarget& target, const PixelRect& area) {
  const std::optional<MarkBands>& bands = memory_->bands;
  // Tiles start on whole blocks.
  const PixelRect rows = PixelRect::of(0, area.top & ~15, kMaxImageSide, area.bottom | 15);
  if (!bands) return paint_band(target, rows, area);
  bool anything_visible = false;
  for (const PixelRect& band : bands->bands()) {
    if ((band & area).empty()) continue;
    memory_->bins.free_marks();
    bands->make_marks(band, [&](const MarkBatch& batch) { memory_->bins.add(simd_, batch, band); });
    anything_visible |= paint_band(target, band & rows, area);
  }
  return anything_visible;
}

bool Tiler::paint(const RenderTarget& target) {
  return paint(target, whole_image(memory_->bins.grid().image));
}

const Frame& Tiler::draw_passes(const DrawList& list, Purpose purpose, PassChoice choice,
                                Passes& passes) {
  passes.size = list.size;
  passes.depth.resize(choice.depth ? list.size.area() : 0);
  passes.normal.resize(choice.normal ? list.size.area() : 0);
  passes.id.resize(choice.id ? list.size.area() : 0);
  paint(PassTarget(simd_, bin(list, purpose), passes));
  return memory_->frame;
}

}  // namespace pinhole
