#pragma once

#include <glm/vec2.hpp>
#include <vector>

#include "pipeline/draw_list.hpp"
#include "support/random.hpp"

namespace pinhole::test {

struct Path {
  std::vector<glm::dvec2> points;
  bool is_closed = false;
};

/// A stroked shape by the HTML standard's words, with true circles. It shares no code with the
/// product: it cuts the path into dashes first, and then answers for one point at a time.
class TrueStroke {
 public:
  TrueStroke(const std::vector<Path>& paths, const Stroke& stroke);

  /// Negative inside. Its size is at most the distance to the outline.
  double signed_distance(glm::dvec2 point) const;
  /// From 0 to 1, out of 2584 samples.
  double coverage(int x, int y) const;

 private:
  struct HalfPlane {
    glm::dvec2 through;
    glm::dvec2 outward;
  };
  /// The points inside every half plane and within `radius` of `centre`.
  struct Shape {
    std::vector<HalfPlane> sides;
    glm::dvec2 centre{0};
    double radius = 1e30;

    double signed_distance(glm::dvec2 point) const;
  };
  struct Leg {
    glm::dvec2 from;
    glm::dvec2 to;
    glm::dvec2 direction;
  };

  void add_path(const Path& path);
  void add_dash(const std::vector<Leg>& legs, bool is_closed);
  void add_cap(glm::dvec2 end, glm::dvec2 outward);
  void add_join(const Leg& in, const Leg& out);

  Stroke stroke_;
  std::vector<Shape> shapes_;
};

/// Paths that cross, double back, run nearly level and leave the image.
std::vector<Path> random_paths(Random& random, Size size);
/// Any cap, join and dashes, from 0.1 to 12 pixels wide.
Stroke random_stroke(Random& random);
MeshData mesh_of(const std::vector<Path>& paths);

}  // namespace pinhole::test
