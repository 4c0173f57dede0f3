#pragma once

#include "io/models/assimp/imported_scene.hpp"

struct aiScene;

namespace pinhole {

/// For Assimp's own process: it trusts the scene's pointers.
ImportedScene copy_scene(const aiScene& scene);

}  // namespace pinhole
