#pragma once

#include <functional>

#include "pinhole/simd.hpp"
#include "raster/bin/bin_marks.hpp"
#include "raster/bin/bins.hpp"
#include "raster/frame.hpp"

namespace pinhole {

/// Gives the calling thread its own bins.
using LocalBins = std::function<Bins&()>;

/// The geometry stage for one settled draw: its faces and square points go into bins, on several
/// threads if it is large.
void bin_draw(Simd simd, const Frame& frame, std::uint32_t draw, const LocalBins& local_bins);

/// Several threads may call it at once.
using DrawMarkSink = std::function<void(const MarkBatch&)>;

/// Makes the marks of its stroke and its round points.
void mark_draw(Simd simd, const Frame& frame, std::uint32_t draw, const DrawMarkSink& take);

}  // namespace pinhole
