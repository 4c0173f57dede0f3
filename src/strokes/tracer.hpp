#pragma once

#include <span>

#include "strokes/pen.hpp"

namespace pinhole {

/// Takes paths through a mesh's vertices to the screen, cuts them at the near and far planes, and
/// leads a pen along what remains. Their segments are numbered on from `first_number`.
class Tracer {
 public:
  explicit Tracer(const StrokeJob& job) : job_(job), pen_(job) {}

  /// One subpath, with joins. It is closed if it ends on its first index.
  void trace(std::span<const VertexIndex> polyline, std::size_t first_number);
  /// A subpath for each edge, with the dashes running on from one to the next.
  void trace_chain(std::span<const VertexIndex> chain, std::size_t first_number);

  MarkWriter& marks() { return pen_.marks(); }

 private:
  struct Vertex {
    Clip<double> clip;
    bool is_inside;
    PathPoint point;  ///< Only its tint, unless it is inside.
  };

  Vertex vertex(VertexIndex index) const;
  void draw(const Vertex& from, const Vertex& to, std::size_t number, bool goes_on);

  const StrokeJob& job_;
  Pen pen_;
};

}  // namespace pinhole
