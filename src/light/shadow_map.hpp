#pragma once

#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>
#include <span>
#include <vector>

#include "pinhole/buffer.hpp"
#include "pinhole/image.hpp"

// What a light sees, blurred to several widths. A shadow grows softer with the distance from its
// caster, so each width, a *band*, answers for the casters within one range of distances.
//
// A texel holds how much of it is covered, and the sums of the covering depths and their squares.
// Unlike depths themselves, those can be averaged, so soft shadows need no noisy sampling.
namespace pinhole {

struct ShadowMap {
  struct Band {
    std::int32_t first;  ///< In `texels`.
    Size size;           ///< With the empty border.
    float texel;         ///< In those of the first band, like all lengths here.
    float distance;      ///< The distance from a caster at which its shadow is this soft.
  };
  static constexpr int kBorder = 2;

  /// `depths` has twice the texels each way, and 0 where there is nothing; a depth d becomes
  /// d · `scale` + `offset`. `spread` is the standard deviation of the light's direction. Each band
  /// is `ratio` times as coarse as the one before.
  void fill(std::span<const float> depths, Size depths_size, float scale, float offset,
            float spread, int ratio);

  /// x / w and y / w count texels from the top left corner, and z is the depth.
  glm::dmat4 map_from_world{1};
  double texel_size = 1;  ///< In the world, where w is 1.
  Size size;              ///< Of the first band, without its border.
  std::vector<Band> bands;
  Buffer<glm::vec3> texels;
};

}  // namespace pinhole
