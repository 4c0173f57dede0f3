#pragma once

#include "strokes/stroke_marks.hpp"

namespace pinhole {

/// A square for each of a draw's points that lies between the near and far planes.
void point_marks(const DrawList& list, const Draw& draw, const Points& points,
                 const ClipRows<float>& clip_from_mesh, const MarkSink& sink);

}  // namespace pinhole
