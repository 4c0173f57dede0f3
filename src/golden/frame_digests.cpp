#include "golden/frame_digests.hpp"

#include <algorithm>
#include <atomic>

#include "base/parallel.hpp"
#include "batch/blank_picture.hpp"
#include "batch/painter.hpp"
#include "batch/reporting.hpp"
#include "golden/record/digests.hpp"

namespace pinhole {

FrameDigests digest_frames(const LoadedJob& loaded, const RunOptions& run) {
  // Each stretch of frames has working memory of its own, which limits their number.
  constexpr std::int64_t kMostPixels = 64 << 20;
  constexpr std::int64_t kLeastFrames = 16;
  const std::int64_t count = loaded.scene.frame_count();
  const auto pixels = static_cast<std::int64_t>(loaded.scene.size().area());
  const std::int64_t stretches =
      std::clamp<std::int64_t>(std::min(count / kLeastFrames, kMostPixels / pixels), 1, 64);

  std::vector<FrameDigest> digests(count);
  std::atomic<bool> anything_visible = false;
  parallel_tasks(stretches, [&](std::size_t index) {
    const auto stretch = static_cast<std::int64_t>(index);
    Painter painter(run);
    for (std::int64_t frame = stretch * count / stretches;
         frame < (stretch + 1) * count / stretches; ++frame) {
      stop_if_asked(run);
      painter.paint(loaded, loaded.scene.at_frame(frame));
      digests[frame] = static_cast<FrameDigest>(pixels_digest(painter.image()));
      if (!anything_visible && !is_blank(painter.list(), painter.image())) anything_visible = true;
    }
  });
  return {std::move(digests), anything_visible};
}

}  // namespace pinhole
