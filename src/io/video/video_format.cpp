#include "io/video/video_format.hpp"

#include <algorithm>
#include <cmath>

namespace pinhole {

FrameRate nearest_frame_rate(double fps) {
  FrameRate best;
  double least_error = INFINITY;
  for (int seconds = 1; seconds <= UINT16_MAX && least_error > 0; ++seconds) {
    const double frames = std::clamp<double>(std::round(fps * seconds), 1, UINT16_MAX);
    const double error = std::abs(frames / seconds - fps);
    if (error >= least_error) continue;
    least_error = error;
    best = {static_cast<std::uint16_t>(frames), static_cast<std::uint16_t>(seconds)};
  }
  return best;
}

}  // namespace pinhole
