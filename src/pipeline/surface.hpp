#pragma once

#include "model/material.hpp"
#include "pinhole/style.hpp"

namespace pinhole {

/// How a draw's faces are painted.
struct Surface {
  Color color = kWhite;  ///< Multiplies the mesh's colours and the texture. Alpha holds opacity.
  Shading shading = Shading::unlit;
  Cull cull = Cull::none;
  FrontFace front_face = FrontFace::ccw;
  /// Never null. Its own colour, `unlit` and `single_sided` are settled in the members above.
  /// Draws are quickest where equal materials are one object.
  const Material* material = &plain_material();
};

}  // namespace pinhole
