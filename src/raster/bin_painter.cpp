#include "raster/bin_painter.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>

#include "raster/cover/draw_tile.hpp"

namespace pinhole {
namespace {

/// A tile that needs more than this for its records and layers is drawn in halves instead.
constexpr std::size_t kTileBudget = std::size_t{64} << 20;
constexpr int kLeastTileSide = 16;

/// Opaque runs only need to be roughly near to far, and among equals late to early, so they are
/// dealt into slices of depth. Translucent ones save more the better they are sorted.
void sort_runs(const Frame& frame, std::span<const Run> runs, Buffer<Run>& sorted) {
  constexpr std::size_t kMostSlices = 512;
  const std::size_t slices = std::min(runs.size(), kMostSlices);
  float nearest = kNoDepth;
  float farthest = -kNoDepth;
  for (const Run& run : runs) {
    if (run.nearest_depth == -kNoDepth) continue;
    nearest = std::max(nearest, run.nearest_depth);
    farthest = std::min(farthest, run.nearest_depth);
  }
  const float scale = static_cast<float>(slices) / (nearest - farthest);
  const auto slice_of = [&](const Run& run) {
    const float slice =
        std::min((nearest - run.nearest_depth) * scale, static_cast<float>(slices - 1));
    return run.translucent ? slices : slice > 0 ? static_cast<std::size_t>(slice) : 0;
  };

  std::array<std::uint32_t, kMostSlices + 1> ends;
  std::fill_n(ends.begin(), slices + 1, 0);
  for (const Run& run : runs) ++ends[slice_of(run)];
  std::inclusive_scan(ends.begin(), ends.begin() + slices + 1, ends.begin());
  sorted.resize(runs.size());
  for (const Run& run : runs) sorted[--ends[slice_of(run)]] = run;
  const auto rank_in_ties = [&](const Run& run) {
    return (std::int64_t{run.draw} << 32 | run.first) ^ frame.states[run.draw].order_flip;
  };
  std::sort(sorted.begin() + ends[slices], sorted.end(), [&](const Run& a, const Run& b) {
    return a.nearest_depth != b.nearest_depth ? a.nearest_depth > b.nearest_depth
                                              : rank_in_ties(a) > rank_in_ties(b);
  });
}

/// Whether primitives are so much smaller than pixels that their records would outgrow the cache.
bool is_dense(const PixelRect& rect, std::span<const Run> runs) {
  constexpr std::int64_t kMostPrimitives = 4096;
  const std::int64_t area = rect.width() * rect.height();
  if (area <= 32 * 32) return false;
  std::int64_t primitives = 0;
  std::int64_t pixels = 0;
  for (const Run& run : runs) {
    if (run.kind == Run::Kind::points) continue;
    primitives += run.count;
    pixels += run.rect.width() * run.rect.height();
  }
  return primitives > kMostPrimitives && primitives * area > kMostPrimitives * pixels;
}

}  // namespace

struct BinPainter::Job {
  Simd simd;
  const Frame& frame;
  const RenderTarget& target;
};

bool BinPainter::paint(Simd simd, const Frame& frame, std::span<const Bins* const> shares, int bin,
                       const PixelRect& rect, const RenderTarget& target) {
  collect(frame, shares, bin);
  if (!runs_.empty() && rect.height() < shares.front()->grid().rect(bin).height()) {
    std::erase_if(runs_, [&](const Run& run) { return (run.rect & rect).empty(); });
  }
  anything_visible_ = false;
  paint_area({simd, frame, target}, rect, runs_);
  return anything_visible_;
}

void BinPainter::collect(const Frame& frame, std::span<const Bins* const> shares, int bin) {
  unsorted_.clear();
  opaque_marks_.clear();
  translucent_marks_.clear();
  for (const Bins* bins : shares) {
    const Bin& share = (*bins)[bin];
    unsorted_.insert(unsorted_.end(), share.runs.begin(), share.runs.end());
    if (!share.opaque_marks.empty()) opaque_marks_.emplace_back(share.opaque_marks);
    translucent_marks_.insert(translucent_marks_.end(), share.translucent_marks.begin(),
                              share.translucent_marks.end());
  }
  sort_runs(frame, unsorted_, runs_);
  std::ranges::sort(translucent_marks_, std::greater{}, &Mark::sequence);
}

void BinPainter::paint_area(const Job& job, const PixelRect& rect, std::span<const Run> runs) {
  if (runs.empty() && opaque_marks_.empty() && translucent_marks_.empty() &&
      job.target.take_empty(rect)) {
    return;
  }
  const Size most = tile_size(job.frame.grid);
  if (rect.width() > most.width || rect.height() > most.height || is_dense(rect, runs)) {
    return paint_halves(job, rect, runs);
  }

  tile_.resize(1);
  Tile& tile = tile_.front();
  tile.rect = rect;
  tile.anything_visible = false;
  const bool can_split = std::max(rect.width(), rect.height()) > kLeastTileSide;
  if (!draw_tile(job.simd, job.frame, {runs, opaque_marks_, translucent_marks_, job.target},
                 can_split ? kTileBudget : std::numeric_limits<std::size_t>::max(), tile)) {
    return paint_halves(job, rect, runs);
  }
  job.target.take(tile);
  anything_visible_ |= tile.anything_visible;
}

void BinPainter::paint_halves(const Job& job, const PixelRect& rect, std::span<const Run> runs) {
  const Size most = tile_size(job.frame.grid);
  const bool side_by_side =
      rect.width() > most.width || (rect.height() <= most.height && rect.width() >= rect.height());
  const auto first_side = static_cast<int>(
      std::bit_floor(static_cast<unsigned>((side_by_side ? rect.width() : rect.height()) - 1)));
  const auto [left, top, right, bottom] = rect;
  const std::array halves =
      side_by_side ? std::array{PixelRect::of(left, top, left + first_side - 1, bottom),
                                PixelRect::of(left + first_side, top, right, bottom)}
                   : std::array{PixelRect::of(left, top, right, top + first_side - 1),
                                PixelRect::of(left, top + first_side, right, bottom)};
  std::vector<Run> inside;
  for (const PixelRect& half : halves) {
    inside.clear();
    std::ranges::copy_if(runs, std::back_inserter(inside),
                         [&](const Run& run) { return !(run.rect & half).empty(); });
    paint_area(job, half, inside);
  }
}

}  // namespace pinhole
