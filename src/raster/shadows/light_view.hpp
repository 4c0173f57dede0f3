#pragma once

#include "light/shadow_map.hpp"
#include "raster/shadows/casters.hpp"
#include "raster/tiler.hpp"

namespace pinhole {

/// All that decides one shadow map, but for the casters.
struct LightView {
  glm::dvec4 light{0};  ///< Its place in the world, or with a w of 0 the way to it.
  glm::dvec3 back{0};   ///< Unit: the map looks the other way.
  double slope = 0;     ///< For a light with a place: half the map's width at a distance of 1.
  int side = 0;         ///< The texels along its longer side.
  float spread = 0;     ///< These two as in ShadowMap::fill.
  int ratio = 2;
  /// Above 0 for a patch of the sky, whose map shows the casters' dots and must not see between
  /// them.
  double least_texel = 0;

  bool operator==(const LightView&) const = default;
};

/// One thread's means of drawing shadow maps, with depth-only passes.
class ShadowPainter {
 public:
  explicit ShadowPainter(Simd simd) : tiler_(simd) {}

  void paint(const Casters& casters, const LightView& view, ShadowMap& map);

 private:
  Tiler tiler_;
  DrawList list_;
  Passes passes_;
  Buffer<std::int16_t> scratch_;
};

/// Two unit vectors square to a unit one, and that one: right, up and back.
glm::dmat3 axes_round(const glm::dvec3& back);

}  // namespace pinhole
