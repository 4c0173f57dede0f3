#pragma once

#include <array>
#include <glm/vec3.hpp>
#include <vector>

#include "pipeline/clip_matrix.hpp"

namespace pinhole {

/// A stroke before it is widened, for output that has strokes of its own. Points are x and y on the
/// screen and the reversed depth. What lies far outside the image is cut off.
struct CentreLines {
  struct Piece {
    glm::dvec3 from;
    glm::dvec3 to;
    double dash_phase;  ///< How far into the pattern it starts.
    Rgba8 color;
    bool is_joined;  ///< To the piece before.
    bool closes;     ///< It ends a loop that has lost no part.
  };

  struct Head {
    std::array<glm::dvec2, 4> corners;  ///< The tip, a barb, the notch and the other barb.
    double depth;                       ///< At the tip.
    glm::dvec2 depth_per_pixel;
    Rgba8 color;
  };

  std::vector<Piece> pieces;
  std::vector<Head> heads;
};

CentreLines centre_lines(const DrawList& list, const Draw& draw, const Stroke& stroke,
                         const ClipRows<float>& clip_from_mesh);

}  // namespace pinhole
