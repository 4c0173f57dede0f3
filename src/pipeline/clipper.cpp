#include "pipeline/clipper.hpp"

#include <algorithm>
#include <glm/geometric.hpp>

#include "pipeline/convex_polygon.hpp"

namespace pinhole {
namespace {

struct Vertex {
  glm::dvec4 clip;  ///< x, y, depth, w.
  glm::dvec3 weights;
};

/// Inside where normal · clip ≥ least.
struct Plane {
  glm::dvec4 normal;
  double least = 0;

  double distance(const Vertex& vertex) const { return glm::dot(normal, vertex.clip) - least; }
  bool keeps(const Vertex& vertex) const { return distance(vertex) >= 0; }
  Vertex crossing(const Vertex& inside, const Vertex& outside) const {
    const double t = distance(inside) / (distance(inside) - distance(outside));
    return {inside.clip + (outside.clip - inside.clip) * t,
            inside.weights + (outside.weights - inside.weights) * t};
  }
};

/// Rounding can leave a new vertex just outside the volume, or far outside where w is nearly 0.
ClipPoint<float> rounded(const glm::dvec4& clip, const ClipVolume& volume) {
  const double w = std::max<double>(clip.w, kLeastW);
  return {static_cast<float>(std::clamp(clip.x, -volume.x_limit * w, volume.x_limit * w)),
          static_cast<float>(std::clamp(clip.y, -volume.y_limit * w, volume.y_limit * w)),
          static_cast<float>(volume.clips_depth ? std::clamp(clip.z, 0.0, w) : clip.z),
          static_cast<float>(w)};
}

}  // namespace

ClipVolume::ClipVolume(Size size, bool has_near_and_far)
    : x_limit(1 + 2 * kGuardBand / static_cast<float>(size.width)),
      y_limit(1 + 2 * kGuardBand / static_cast<float>(size.height)),
      clips_depth(has_near_and_far) {}

void clip_triangle(const std::array<ClipPoint<float>, 3>& corners, const ClipVolume& volume,
                   std::vector<ClippedTriangle>& parts) {
  ConvexPolygon<Vertex> polygon;
  for (int k = 0; k < 3; ++k) {
    const auto& [x, y, depth, w] = corners[k];
    polygon.add({{x, y, depth, w}, {k == 0, k == 1, k == 2}});
  }

  if (volume.clips_depth) {
    polygon.cut(Plane{{0, 0, -1, 1}});  // Near.
    polygon.cut(Plane{{0, 0, 1, 0}});   // Far.
  }
  polygon.cut(Plane{{0, 0, 0, 1}, kLeastW});
  for (const double side : {-1.0, 1.0}) {
    polygon.cut(Plane{{side, 0, 0, volume.x_limit}});
    polygon.cut(Plane{{0, side, 0, volume.y_limit}});
  }

  parts.clear();
  for (std::size_t last = 2; last < polygon.vertices().size(); ++last) {
    ClippedTriangle& part = parts.emplace_back();
    const std::array<std::size_t, 3> fan{0, last - 1, last};
    for (std::size_t k = 0; k < 3; ++k) {
      const Vertex& vertex = polygon.vertices()[fan[k]];
      const glm::vec3 weights(vertex.weights);
      part.corners[k] = rounded(vertex.clip, volume);
      part.weights[k] = {weights.x, weights.y, weights.z};
    }
  }
}

}  // namespace pinhole
