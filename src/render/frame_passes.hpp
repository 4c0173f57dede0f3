#pragma once

#include "pinhole/passes.hpp"
#include "raster/rasterizer.hpp"

namespace pinhole {

/// Of a list's draws and panels. Throws Error if any is for the canvas renderer.
void draw_passes(Rasterizer& rasterizer, const DrawList& list, PassChoice choice, Passes& passes);

}  // namespace pinhole
