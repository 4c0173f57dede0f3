#pragma once

#include <optional>

#include "pipeline/draw_list.hpp"

// Projections whose near and far planes, where they are not given, are fitted to what a list holds
// as its `view_from_world` sees it.
namespace pinhole {

struct ClipPlanes {
  std::optional<double> near;
  std::optional<double> far;
};

glm::dmat4 fitted_perspective(glm::dvec2 magnification, const ClipPlanes& given,
                              const DrawList& list);
/// `shape` is the magnification of a view that is 2 units high.
glm::dmat4 fitted_orthographic(glm::dvec2 shape, double height, const ClipPlanes& given,
                               const DrawList& list);

}  // namespace pinhole
