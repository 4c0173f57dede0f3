#pragma once

#include "pinhole/inspect.hpp"
#include "pipeline/draw_list.hpp"

namespace pinhole {

/// The list's faces are neither painted nor hide anything. Throws Error if the sheet would be
/// larger than an image can be.
RendererComparison compare_renderers(DrawList list, Simd simd);

}  // namespace pinhole
