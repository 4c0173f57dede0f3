#include "scene/camera/clip_planes.hpp"

#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "scene/camera/extents.hpp"
#include "scene/camera/projections.hpp"

namespace pinhole {
namespace {

DepthSpan depths_for(const ClipPlanes& given, const DrawList& list) {
  return given.near && given.far ? DepthSpan() : depth_span(list, list.view.view_from_world);
}

/// The near and far distances: those given, else the `fitted` ones.
glm::dvec2 settled(const ClipPlanes& given, glm::dvec2 fitted, bool is_perspective) {
  const double depth = fitted[1] - fitted[0];
  double near = given.near.value_or(fitted[0]);
  double far = given.far.value_or(fitted[1]);
  if (near >= far && !given.far) far = near + std::max(depth, std::abs(near));
  if (near >= far && !given.near) near = is_perspective ? far / 2 : far - depth;
  if (!(near < far)) fail("camera: near ({:g}) must be less than far ({:g})", near, far);
  return {near, far};
}

}  // namespace

glm::dmat4 fitted_perspective(glm::dvec2 magnification, const ClipPlanes& given,
                              const DrawList& list) {
  const DepthSpan depths = depths_for(given, list);
  const glm::dvec2 fitted = depths.farthest > 0
                                ? glm::dvec2(depths.nearest_ahead / 2, depths.farthest * 2)
                                : glm::dvec2(1, 2);
  const glm::dvec2 planes = settled(given, fitted, true);
  return perspective(magnification, planes[0], planes[1]);
}

glm::dmat4 fitted_orthographic(glm::dvec2 shape, double height, const ClipPlanes& given,
                               const DrawList& list) {
  const DepthSpan depths = depths_for(given, list);
  const double farthest = std::max(depths.farthest, 0.0);
  const double nearest = std::clamp(depths.nearest, 0.0, farthest);
  const double margin = 0.1 * (farthest - nearest + height);
  // What lies behind the eye stays out, but not what lies exactly in its plane.
  const glm::dvec2 planes =
      settled(given, {std::max(nearest - margin, -margin / 100), farthest + margin}, false);
  return orthographic(shape * 2.0 / height, planes[0], planes[1]);
}

}  // namespace pinhole
