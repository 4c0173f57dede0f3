#pragma once

#include "io/scene/json.hpp"
#include "pinhole/mesh.hpp"

namespace pinhole {

/// A mesh written out in a scene file.
MeshPtr read_mesh(Json object);

}  // namespace pinhole
