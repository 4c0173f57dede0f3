#include "canvas/canvas_renderer.hpp"

#include "simd/kernels.hpp"

#include <hwy/highway.h>

#include <algorithm>
#include <atomic>
#include <numeric>

#include "base/parallel.hpp"
#include "canvas/tile_painter.hpp"
#include "strokes/point_marks.hpp"
#include "strokes/stroke_marks.hpp"

namespace pinhole {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// The tiles of a band that a piece may touch.
struct TileSpan {
  const Piece* piece;
  int first;
  int end;
};

TileSpan tiles_of(const Piece& piece, int band, int width) {
  const auto top = static_cast<float>(band * kTileHeight);
  const float bottom = top + kTileHeight;
  const hn::Full128<float> d;
  // One side a lane: where it enters and leaves the band.
  const auto x = LoadU(d, piece.x.data());
  const auto y = LoadU(d, piece.y.data());
  const auto enters = Clamp(y, Set(d, top), Set(d, bottom));
  const auto leaves = Shuffle0321(enters);
  const auto x_at = [&](auto level) {
    return x + (Shuffle0321(x) - x) * ((level - y) / (Shuffle0321(y) - y));
  };
  const auto misses = enters == leaves;
  const auto lefts = IfThenElse(misses, Set(d, kMaxImageSide), Min(x_at(enters), x_at(leaves)));
  const float left = GetLane(MinOfLanes(d, lefts));
  const float right =
      GetLane(MaxOfLanes(d, IfThenZeroElse(misses, Max(x_at(enters), x_at(leaves)))));
  const int first = std::max(static_cast<int>(left), 0);
  const int last = std::min(static_cast<int>(right), width - 1);
  if (right <= 0 || first > last) return {&piece, 0, 0};
  return {&piece, first / kTileWidth, last / kTileWidth + 1};
}

}  // namespace

bool CanvasRenderer::render(const DrawList& list, Image& image) {
  // A frame past the limit is refused before it fills gigabytes: very large ones are counted first.
  constexpr std::size_t kRoomBeforeCounting = 16'000'000;
  if (!gather_pieces(list, kRoomBeforeCounting)) gather_pieces(list, kMaxPiecesPerFrame);
  const Rgba8 background = to_rgba8(list.background);
  std::atomic<bool> inked = false;
  parallel_ranges(band_count(list.size), 1, [&](std::size_t band, std::size_t /*end*/) {
    if (paint_band(static_cast<int>(band), background, image)) inked = true;
  });
  return inked;
}

bool CanvasRenderer::gather_pieces(const DrawList& list, std::size_t room) {
  constexpr std::size_t kMostBins = 32;
  constexpr std::size_t kLeastDrawsPerBin = 16;
  const std::size_t draws_per_bin = std::max(kLeastDrawsPerBin, list.draws.size() / kMostBins + 1);
  bins_.resize((list.draws.size() + draws_per_bin - 1) / draws_per_bin);

  const glm::dmat4 clip_from_world = reversed_clip_from_world(list.view);
  PieceTally tally{room};
  parallel_ranges(list.draws.size(), draws_per_bin, [&](std::size_t begin, std::size_t end) {
    PieceBin& bin = bins_[begin / draws_per_bin];
    bin.reset(list.size, tally);
    std::uint32_t layer = 0;
    const MarkSink sink = [&bin, &layer](std::span<const Mark> marks) { bin.add(marks, layer); };
    for (std::size_t index = begin; index < end; ++index) {
      const Draw& draw = list.draws[index];
      if (!draw.stroke && !draw.points) continue;
      const ClipRows<float> clip_from_mesh = clip_rows(clip_from_world, draw);
      layer = 2 * index;
      if (draw.stroke) stroke_marks(list, draw, *draw.stroke, clip_from_mesh, simd_, sink);
      ++layer;
      if (draw.points) point_marks(list, draw, *draw.points, clip_from_mesh, 0, sink);
    }
  });
  return tally.count <= room;
}

bool CanvasRenderer::paint_band(int band, Rgba8 background, Image& image) const {
  // A counting sort by tile, which keeps the layers in order.
  const int tiles = (image.width() + kTileWidth - 1) / kTileWidth;
  std::vector<std::size_t> starts(tiles + 2, 0);
  Buffer<TileSpan> spans;
  for (const PieceBin& bin : bins_) {
    for (const std::uint32_t index : bin.in_band(band)) {
      const TileSpan span = tiles_of(bin.piece(index), band, image.width());
      for (int tile = span.first; tile < span.end; ++tile) ++starts[tile + 2];
      spans.push_back(span);
    }
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<const Piece*> pieces(starts.back());
  for (const TileSpan& span : spans) {
    for (int tile = span.first; tile < span.end; ++tile) pieces[starts[tile + 1]++] = span.piece;
  }
  starts.pop_back();
  return paint_tiles({band, starts, pieces, background}, simd_, image);
}

}  // namespace pinhole
