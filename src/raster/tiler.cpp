#include "raster/tiler.hpp"

#include <tbb/enumerable_thread_specific.h>

#include <atomic>

#include "base/parallel.hpp"
#include "raster/bin/bin_draw.hpp"
#include "raster/bin_painter.hpp"
#include "raster/targets/pass_target.hpp"

namespace pinhole {

struct Tiler::Memory {
  Frame frame;
  BinGrid grid;
  tbb::enumerable_thread_specific<Bins> bins{[this] { return Bins(grid); }};
  tbb::enumerable_thread_specific<BinPainter> painters;
};

Tiler::Tiler(Simd simd) : simd_(simd), memory_(std::make_unique<Memory>()) {}

Tiler::~Tiler() = default;

Frame& Tiler::bin(const DrawList& list, Purpose purpose, const ShadowViews* shadows) {
  Frame& frame = memory_->frame;
  frame.begin(list, purpose, shadows);
  memory_->grid = BinGrid(list.size, tile_size(frame.grid));
  for (Bins& bins : memory_->bins) bins.reset(memory_->grid);

  const LocalBins local_bins = [this]() -> Bins& { return memory_->bins.local(); };
  const std::size_t draws_per_task = list.draws.size() / 32 + 4;
  parallel_ranges(list.draws.size(), draws_per_task, [&](std::size_t first, std::size_t end) {
    for (auto draw = static_cast<std::uint32_t>(first); draw < end; ++draw) {
      frame.settle(draw);
      bin_draw(simd_, frame, draw, local_bins);
    }
  });
  return frame;
}

bool Tiler::paint(const RenderTarget& target, const PixelRect& area) {
  const BinGrid& grid = memory_->grid;
  std::vector<const Bins*> shares;
  for (const Bins& bins : memory_->bins) shares.push_back(&bins);
  std::atomic<bool> anything_visible = false;
  parallel_ranges(grid.count(), 1, [&](int bin, int /*end*/) {
    const PixelRect rect = grid.rect(bin);
    if (!(rect & area).empty() &&
        memory_->painters.local().paint(simd_, memory_->frame, shares, bin, rect, target)) {
      anything_visible.store(true, std::memory_order_relaxed);
    }
  });
  return anything_visible;
}

bool Tiler::paint(const RenderTarget& target) {
  const Size size = memory_->grid.image;
  return paint(target, PixelRect::of(0, 0, size.width - 1, size.height - 1));
}

void Tiler::draw_passes(const DrawList& list, Purpose purpose, PassChoice choice, Passes& passes) {
  passes.size = list.size;
  passes.depth.resize(choice.depth ? list.size.area() : 0);
  passes.normal.resize(choice.normal ? list.size.area() : 0);
  passes.id.resize(choice.id ? list.size.area() : 0);
  paint(PassTarget(simd_, bin(list, purpose), passes));
}

}  // namespace pinhole
