#pragma once

#include "pinhole/color.hpp"

namespace pinhole {

/// How a pixel is stored in a format that has no alpha.
inline Rgba8 over_white(Rgba8 pixel) {
  const auto blend = [&](int channel) {
    return static_cast<std::uint8_t>(255 - ((255 - channel) * pixel.a + 127) / 255);
  };
  return {blend(pixel.r), blend(pixel.g), blend(pixel.b), 255};
}

}  // namespace pinhole
