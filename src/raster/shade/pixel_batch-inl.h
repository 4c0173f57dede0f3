// The pixels that are shaded together.

#if defined(PINHOLE_RASTER_SHADE_PIXEL_BATCH_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PINHOLE_RASTER_SHADE_PIXEL_BATCH_INL_H
#undef PINHOLE_RASTER_SHADE_PIXEL_BATCH_INL_H
#else
#define PINHOLE_RASTER_SHADE_PIXEL_BATCH_INL_H
#endif

#include "raster/frame.hpp"
#include "raster/tile.hpp"
#include "simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pinhole::HWY_NAMESPACE {

/// The vectors of pixels that are shaded together: at most a block's.
constexpr int kBatchSize = kBlockSamples / kLanes;

template <class T>
using PixelBatch = std::array<T, kBatchSize>;

/// Where a vector of pixels starts in the tile.
struct SpanOrigin {
  float x, y;
};

/// Where the vectors of a batch are, and the way from there to each lane's pixel centre.
struct Pixels {
  Floats center_x, center_y;
  PixelBatch<SpanOrigin> places;
  int count = 0;

  HWY_INLINE Floats x(int vector) const { return floats(places[vector].x) + center_x; }
  HWY_INLINE Floats y(int vector) const { return floats(places[vector].y) + center_y; }
};

/// The same for pixels that may lie anywhere in the tile.
struct ScatteredPixels {
  PixelBatch<Lanes<std::int32_t>> places;  ///< Pairs of x and y.
  int count = 0;

  HWY_INLINE Floats x(int vector) const {
    return to_floats(places[vector].get() & ints(0xFFFF)) + floats(0.5F);
  }
  HWY_INLINE Floats y(int vector) const {
    return to_floats(top_bits<16>(places[vector].get())) + floats(0.5F);
  }
};

/// BatchShader's colours for a record at each pixel, and the records' shaders. It is compiled once,
/// in resolve_tile.cpp, for the other resolvers.
void shade_plain(const Frame& frame, const Tile& tile, const Pixels& pixels,
                 const PixelBatch<Lanes<RecordId>>& records, PixelBatch<Ints>& colors,
                 PixelBatch<Ints>& shaders);

}  // namespace pinhole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
