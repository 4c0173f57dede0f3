#include "raster/tiler.hpp"

#include <tbb/enumerable_thread_specific.h>

#include <atomic>
#include <mutex>
#include <optional>

#include "base/parallel.hpp"
#include "raster/bin/bin_draw.hpp"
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
  template <class Visit>
  void for_each_list_of_marks(const Visit& visit) {
    for (Bins& share : bins) {
      for (Bin& bin : share.all()) {
        visit(bin.opaque_marks);
        visit(bin.translucent_marks);
      }
    }
  }
  void free_marks() {
    for_each_list_of_marks([](Buffer<Mark>& marks) { Buffer<Mark>().swap(marks); });
  }

  Frame frame;
  BinGrid grid;
  tbb::enumerable_thread_specific<Bins> bins{[this] { return Bins(grid); }};
  const LocalBins local_bins = [this]() -> Bins& { return bins.local(); };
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

/// Each list keeps the room for the most that it ever held, and marks move from list to list.
void Tiler::free_idle_marks() {
  constexpr std::size_t kFewMarks = 1 << 17;
  if (memory_->marks_made < kFewMarks) return;
  std::size_t room = 0;
  memory_->for_each_list_of_marks([&](const Buffer<Mark>& marks) { room += marks.capacity(); });
  if (room > memory_->marks_made * 5 / 2) memory_->free_marks();
}

Frame& Tiler::bin(const DrawList& list, Purpose purpose, const ShadowViews* shadows) {
  Frame& frame = memory_->frame;
  frame.begin(list, purpose, shadows);
  memory_->grid = BinGrid(list.size, tile_size(frame.grid));
  free_idle_marks();
  for (Bins& bins : memory_->bins) bins.reset(memory_->grid);

  // The budget takes a look at every draw, so it is worked out only for a frame with many marks.
  std::atomic<std::size_t> marks = 0;
  std::once_flag has_budget;
  std::size_t budget = 0;
  const auto is_past_budget = [&](std::size_t count) {
    if (count <= most_marks_) return false;
    std::call_once(has_budget, [&] { budget = mark_budget(list, most_marks_); });
    return count > budget;
  };
  const DrawMarkSink take = [&](const MarkBatch& batch) {
    if (is_past_budget(marks += batch.marks.size())) return;
    bin_marks(simd_, batch, whole_image(list.size), memory_->bins.local());
  };
  const std::size_t draws_per_task = list.draws.size() / 32 + 4;
  parallel_ranges(list.draws.size(), draws_per_task, [&](std::size_t first, std::size_t end) {
    for (auto draw = static_cast<std::uint32_t>(first); draw < end; ++draw) {
      frame.settle(draw);
      bin_draw(simd_, frame, draw, memory_->local_bins);
      if (!is_past_budget(marks)) mark_draw(simd_, frame, draw, take);
    }
  });
  memory_->marks_made = marks;
  memory_->bands.reset();
  if (is_past_budget(marks)) memory_->bands.emplace(simd_, frame, budget);
  return frame;
}

bool Tiler::paint_band(const RenderTarget& target, const PixelRect& band, const PixelRect& area) {
  const BinGrid& grid = memory_->grid;
  std::vector<const Bins*> shares;
  for (const Bins& bins : memory_->bins) shares.push_back(&bins);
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
  if (!bands) return paint_band(target, whole_image(memory_->grid.image), area);
  bool anything_visible = false;
  for (const PixelRect& band : bands->bands()) {
    if ((band & area).empty()) continue;
    memory_->free_marks();
    bands->bin(band, memory_->local_bins);
    anything_visible |= paint_band(target, band, area);
  }
  return anything_visible;
}

bool Tiler::paint(const RenderTarget& target) {
  return paint(target, whole_image(memory_->grid.image));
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
