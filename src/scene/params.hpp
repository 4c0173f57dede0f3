#pragma once

#include "pinhole/scene.hpp"
#include "scene/values/expression.hpp"

namespace pinhole {

/// Checks the scene's params, works out those that are expressions, and gives them all to
/// `vocabulary`, whose size and duration must be set.
void add_params(const Scene& scene, Vocabulary& vocabulary);

}  // namespace pinhole
