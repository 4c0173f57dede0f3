#pragma once

#include "pinhole/cameras.hpp"
#include "pipeline/draw_list.hpp"

namespace pinhole {

/// The camera that sees what `view` does. Throws Error if that is skewed or flat.
PosedCamera posed_camera_of(const View& view, Size size);

}  // namespace pinhole
