#pragma once

#include <cstdint>

#include "pinhole/image.hpp"

namespace pinhole {

/// So many frames in so many seconds.
struct FrameRate {
  std::uint16_t frames = 30;
  std::uint16_t seconds = 1;

  bool operator==(const FrameRate&) const = default;
};

/// The fraction that comes nearest, in its lowest terms.
FrameRate nearest_frame_rate(double fps);

struct VideoFormat {
  Size size;
  Channels channels = Channels::rgb;  ///< RGBA if any frame is.
  FrameRate rate;
  std::size_t frame_count = 0;
};

}  // namespace pinhole
