#pragma once

#include <optional>
#include <span>
#include <vector>

#include "strokes/path_follower.hpp"

namespace pinhole {

/// Takes paths through a mesh's vertices to the screen, cuts them at the near and far planes, and
/// leads a pen along what remains.
class Tracer {
 public:
  Tracer(const StrokeJob& job, PathFollower& pen) : job_(job), pen_(pen) {}

  /// One subpath, with joins. It is closed if it ends on its first index and is no arrow.
  void trace(std::span<const VertexIndex> polyline, std::size_t first_number);
  void trace_edge(const Edge& edge, std::size_t number) { trace_plain(edge, number); }
  /// A subpath for each edge, with the dashes running on from one to the next.
  void trace_chain(std::span<const VertexIndex> chain, std::span<const std::uint32_t> numbers);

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
  Vertex vertex(const ClipPoint<double>& clip, glm::vec4 tint) const;
  Vertex between(const Vertex& from, const Vertex& to, double share) const;
  StraightRun straight_run(std::span<const VertexIndex> chain) const;
  void draw(const Vertex& from, const Vertex& to, std::size_t number, bool goes_on);
  void trace_plain(std::span<const VertexIndex> polyline, std::size_t first_number);
  void trace_arrow(std::span<const VertexIndex> polyline, std::size_t first_number);
  /// Puts a head on one end, at most `room` times as long as the path reaches from there. Returns
  /// the path, cut back to make way for it.
  std::span<Vertex> draw_head(std::span<Vertex> path, bool at_start, double room,
                              std::uint32_t sequence);

  const StrokeJob& job_;
  PathFollower& pen_;
  std::vector<Vertex> arrow_path_;
};

}  // namespace pinhole
