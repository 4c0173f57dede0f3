#pragma once

#include <vector>

#include "batch/loaded_job.hpp"
#include "golden/record.hpp"

namespace pinhole {

/// How long a scene is watched that moves but has no duration.
inline constexpr double kWatchedSeconds = 4;

struct FrameDigests {
  std::vector<FrameDigest> digests;
  bool anything_visible = false;
};

/// Draws every frame of an animation, several at a time.
FrameDigests digest_frames(const LoadedJob& loaded, const RunOptions& run);

}  // namespace pinhole
