#pragma once

#include "io/scene/json.hpp"
#include "pinhole/transform.hpp"

namespace pinhole {

/// A list of steps.
Transform read_transform(Json steps);

}  // namespace pinhole
