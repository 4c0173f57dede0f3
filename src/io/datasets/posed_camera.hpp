#pragma once

#include "pinhole/cameras.hpp"
#include "pipeline/draw_list.hpp"

namespace pinhole {

/// The camera that sees what `view` does. Throws Error unless it is a perspective without skew.
PosedCamera posed_camera_of(const View& view, Size size);

}  // namespace pinhole
