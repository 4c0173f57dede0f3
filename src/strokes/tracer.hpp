#pragma once

#include <optional>
#include <span>

#include "strokes/pen.hpp"

namespace pinhole {

/// Takes paths through a mesh's vertices to the screen, cuts them at the near and far planes, and
/// leads a pen along what remains.
class Tracer {
 public:
  explicit Tracer(const StrokeJob& job) : job_(job), pen_(job) {}

  /// One subpath, with joins. It is closed if it ends on its first index.
  void trace(std::span<const VertexIndex> polyline, std::size_t first_number);
  /// A subpath for each edge, with the dashes running on from one to the next.
  void trace_chain(std::span<const VertexIndex> chain, std::span<const std::uint32_t> numbers);

  MarkWriter& marks() { return pen_.marks(); }

 private:
  struct Vertex {
    ClipPoint<double> clip;
    bool is_inside;
    PathPoint point;  ///< Only its tint, unless it is inside.
  };

  /// The first edges of a chain, as far as they lie on one line of the screen.
  struct StraightRun {
    std::size_t edges;
    /// Set if the run is long or doubles back, so that it is no mere part of a curve.
    std::optional<glm::dvec2> direction;
  };

  Vertex vertex(VertexIndex index) const;
  StraightRun straight_run(std::span<const VertexIndex> chain) const;
  void draw(const Vertex& from, const Vertex& to, std::size_t number, bool goes_on);

  const StrokeJob& job_;
  Pen pen_;
};

}  // namespace pinhole
