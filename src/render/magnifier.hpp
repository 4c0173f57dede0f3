#pragma once

#include "pinhole/figure.hpp"
#include "pipeline/draw_list.hpp"

namespace pinhole {

/// What `render_magnified` gives, from a draw list and on the current arena's threads.
Image magnify(const DrawList& list, const Magnification& magnification, Simd simd);

}  // namespace pinhole
