#pragma once

#include <memory>

#include "pinhole/simd.hpp"
#include "pipeline/draw_list.hpp"
#include "raster/lights.hpp"
#include "raster/tiler.hpp"

namespace pinhole {

/// The shadow maps of a list's lamps and of its environment. A map is kept from frame to frame
/// while neither its light nor any caster moves.
class Shadows {
 public:
  explicit Shadows(Simd simd);
  ~Shadows();

  /// Null if the list has no shadows. Valid until the next call. It draws with `tiler`, which
  /// loses what it had binned.
  const ShadowViews* cast(const DrawList& list, Tiler& tiler);

 private:
  class Memory;

  Simd simd_;
  std::unique_ptr<Memory> memory_;  ///< Made for the first shadow.
};

}  // namespace pinhole
