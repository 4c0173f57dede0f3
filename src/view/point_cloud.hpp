#pragma once

#include "pinhole/scene.hpp"

namespace pinhole {

/// Whether the model has points and nothing else.
bool is_point_cloud(const Model& model);

/// For the scene of a model file, once its size, zoom, clip and colour are set. If the model is a
/// point cloud, its points are shaded and made large enough to look solid, and a few that lie far
/// from the rest are left out, with a warning in the scene, so that they do not decide the framing.
void show_point_cloud(Scene& scene);

}  // namespace pinhole
