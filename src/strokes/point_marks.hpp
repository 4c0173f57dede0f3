#pragma once

#include <functional>
#include <glm/vec3.hpp>

#include "strokes/stroke_marks.hpp"

namespace pinhole {

struct PlacedPoint {
  glm::dvec2 position;  ///< On the screen.
  double depth;         ///< Reversed.
  Rgba8 color;
  VertexIndex vertex;
};

/// Visits, in order, each of a draw's points that lies between the near and far planes.
void for_each_point(const DrawList& list, const Draw& draw, const Points& points,
                    const ClipRows<float>& clip_from_mesh,
                    const std::function<void(const PlacedPoint&)>& visit);

/// A square or a disc for each of those, with `lift` added to its depth. A mark's `sequence` is its
/// vertex, or for the canvas renderer its place among the points.
void point_marks(const DrawList& list, const Draw& draw, const Points& points,
                 const ClipRows<float>& clip_from_mesh, float lift, const MarkSink& sink);

}  // namespace pinhole
