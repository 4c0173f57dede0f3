#pragma once

#include <functional>

#include "pinhole/simd.hpp"
#include "raster/bin/bins.hpp"
#include "raster/frame.hpp"

namespace pinhole {

/// Gives the calling thread its own bins.
using LocalBins = std::function<Bins&()>;

/// The geometry stage for one settled draw: its faces, stroke and points go into bins, on several
/// threads if it is large.
void bin_draw(Simd simd, const Frame& frame, std::uint32_t draw, const LocalBins& local_bins);

}  // namespace pinhole
