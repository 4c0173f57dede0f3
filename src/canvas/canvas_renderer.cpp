#include "canvas/canvas_renderer.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "base/prefetch.hpp"
#include "canvas/tile_painter.hpp"
#include "strokes/point_marks.hpp"
#include "strokes/stroke_marks.hpp"

namespace pinhole {

namespace {

/// Among many small meshes, waiting for memory would take longer than stroking them.
[[gnu::always_inline]] inline void prefetch_meshes(std::span<const Draw> coming) {
  constexpr std::size_t kAhead = 2;
  if (coming.size() <= 3 * kAhead) return;
  prefetch_whole(coming[3 * kAhead]);
  prefetch_whole(*coming[2 * kAhead].mesh);
  const MeshData& sooner = coming[kAhead].mesh->data();
  __builtin_prefetch(sooner.positions.data());
  __builtin_prefetch(sooner.lines.indices.data());
  __builtin_prefetch(sooner.lines.ends.data());
}

}  // namespace

bool CanvasRenderer::render(const DrawList& list, Image& image) {
  // A frame past the limit is refused before it fills gigabytes: very large ones are counted first.
  constexpr std::size_t kRoomBeforeCounting = 16'000'000;
  if (!gather_pieces(list, kRoomBeforeCounting)) gather_pieces(list, kMaxPiecesPerFrame);
  Painting painting{bins_, to_rgba8(list.background), image};
  parallel_ranges(band_count(list.size), 1, [&](std::size_t /*begin*/, std::size_t /*end*/) {
    paint_tiles(painting, simd_);
  });
  return painting.inked;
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
      prefetch_meshes(std::span(list.draws).subspan(index));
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

}  // namespace pinhole
