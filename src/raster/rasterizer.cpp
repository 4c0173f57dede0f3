#include "raster/rasterizer.hpp"

#include <tbb/enumerable_thread_specific.h>

#include <atomic>

#include "base/parallel.hpp"
#include "raster/bin/bin_draw.hpp"
#include "raster/bin_painter.hpp"

namespace pinhole {

struct Rasterizer::Memory {
  Frame frame;
  BinGrid grid;
  tbb::enumerable_thread_specific<Bins> bins{[this] { return Bins(grid); }};
  tbb::enumerable_thread_specific<BinPainter> painters;
};

Rasterizer::Rasterizer(Simd simd) : simd_(simd), memory_(std::make_unique<Memory>()) {}

Rasterizer::~Rasterizer() = default;

bool Rasterizer::render(const DrawList& list, Image& image) {
  Frame& frame = memory_->frame;
  frame.begin(list);
  const BinGrid& grid = memory_->grid = BinGrid(list.size, tile_size(frame.grid));
  for (Bins& bins : memory_->bins) bins.reset(grid);

  // Geometry: each draw's primitives are culled, clipped and sorted by where they may appear.
  const LocalBins local_bins = [this]() -> Bins& { return memory_->bins.local(); };
  const std::size_t draws_per_task = list.draws.size() / 32 + 4;
  parallel_ranges(list.draws.size(), draws_per_task, [&](std::size_t first, std::size_t end) {
    for (auto draw = static_cast<std::uint32_t>(first); draw < end; ++draw) {
      frame.settle(draw);
      bin_draw(simd_, frame, draw, local_bins);
    }
  });

  // Pixels: one thread covers, depth-tests, shades and resolves all of a bin.
  std::vector<const Bins*> shares;
  for (const Bins& bins : memory_->bins) shares.push_back(&bins);
  std::atomic<bool> anything_visible = false;
  parallel_ranges(grid.count(), 1, [&](std::size_t first, std::size_t /*end*/) {
    const auto bin = static_cast<int>(first);
    if (memory_->painters.local().paint(simd_, frame, shares, bin, grid.rect(bin), image)) {
      anything_visible.store(true, std::memory_order_relaxed);
    }
  });
  return anything_visible;
}

}  // namespace pinhole
