#include "raster/bin/mark_bands.hpp"

#include <tbb/combinable.h>

#include <algorithm>
#include <mutex>
#include <numeric>

#include "base/parallel.hpp"

namespace pinhole {
namespace {

/// Bands are made of strips, which are whole blocks at any number of samples.
constexpr int kStripRows = 16;
/// A band may hold at least one in this many of all marks, which limits how often they are made.
constexpr std::size_t kLeastShare = 16;
constexpr std::size_t kDrawsPerTask = 16;

/// The first and the last row that a mark may touch, with one to spare each way.
std::pair<int, int> rows_of(const Mark& mark, int height) {
  const auto row = [&](float y) { return std::clamp(static_cast<int>(y), 0, height - 1); };
  return {row(std::min({mark.y[0], mark.y[1], mark.y[2], mark.y[3]}) - 1),
          row(std::max({mark.y[0], mark.y[1], mark.y[2], mark.y[3]}) + 1)};
}

}  // namespace

std::size_t mark_budget(const DrawList& list, std::size_t least) {
  std::size_t largest = 0;
  for (const Draw& draw : list.draws) {
    if (!draw.stroke && !draw.points) continue;
    const MeshData& mesh = draw.mesh->data();
    largest = std::max(largest, mesh.triangles.size() + mesh.positions.size());
  }
  return least + 2 * largest;
}

MarkBands::MarkBands(Simd simd, const Frame& frame, std::size_t budget)
    : simd_(simd), frame_(frame), reach_(frame.list->draws.size()) {
  const Size size = frame.list->size;
  const int strips = (size.height - 1) / kStripRows + 1;
  tbb::combinable<std::vector<std::size_t>> shares(
      [&] { return std::vector<std::size_t>(strips); });
  parallel_ranges(reach_.size(), kDrawsPerTask, [&](std::size_t first, std::size_t end) {
    for (auto draw = static_cast<std::uint32_t>(first); draw < end; ++draw) {
      std::mutex mutex;
      PixelRect& reach = reach_[draw] = PixelRect::of(0, size.height, size.width - 1, -1);
      mark_draw(simd, frame, draw, [&](const MarkBatch& batch) {
        std::vector<std::size_t>& counts = shares.local();
        int top = size.height;
        int bottom = -1;
        for (const Mark& mark : batch.marks) {
          const auto [from, to] = rows_of(mark, size.height);
          ++counts[from / kStripRows];
          top = std::min(top, from);
          bottom = std::max(bottom, to);
        }
        const std::lock_guard lock(mutex);
        reach = PixelRect::of(0, std::min<int>(reach.top, top), reach.right,
                              std::max<int>(reach.bottom, bottom));
      });
    }
  });

  std::vector<std::size_t> counts(strips);
  shares.combine_each([&](const std::vector<std::size_t>& share) {
    std::ranges::transform(counts, share, counts.begin(), std::plus{});
  });
  budget = std::max(budget, std::reduce(counts.begin(), counts.end()) / kLeastShare);
  for (int first = 0, end = 0; first < strips; first = end) {
    std::size_t held = counts[end++];
    while (end < strips && held + counts[end] <= budget) held += counts[end++];
    bands_.push_back(PixelRect::of(0, first * kStripRows, size.width - 1,
                                   std::min(end * kStripRows, size.height) - 1));
  }
}

void MarkBands::make_marks(const PixelRect& band, const DrawMarkSink& take) const {
  parallel_ranges(reach_.size(), kDrawsPerTask, [&](std::size_t first, std::size_t end) {
    for (auto draw = static_cast<std::uint32_t>(first); draw < end; ++draw) {
      if (!(reach_[draw] & band).empty()) mark_draw(simd_, frame_, draw, take);
    }
  });
}

}  // namespace pinhole
