#pragma once

#include <functional>

#include "pinhole/mesh.hpp"

// A float has 24 bits, so a model that lies far from zero for its size would lose its shape. Such
// a mesh is measured from its first vertex instead, which becomes its `origin`.
namespace pinhole {

/// `read` must fill the mesh's positions, less its `origin`, and return the first finite vertex at
/// full precision. It runs a second time for a far model, so that ordinary ones need no doubles
/// kept.
void read_near_origin(MeshData& mesh, const std::function<glm::dvec3()>& read);

/// For positions that were floats already: rendering them where they are would add to the error.
void move_near_origin(MeshData& mesh);

}  // namespace pinhole
