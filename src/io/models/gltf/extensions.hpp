#pragma once

#include "io/models/gltf/object.hpp"
#include "io/models/references.hpp"

namespace pinhole {

/// Throws Error if the file requires an extension that is not read, and warns of each other one
/// that it really uses and that could change the picture.
void check_extensions(Json root, References& references);

}  // namespace pinhole
