#pragma once

#include "io/models/deformable.hpp"
#include "io/models/gltf_accessors.hpp"
#include "io/models/gltf_materials.hpp"

namespace pinhole {

/// A primitive's mesh, with only the vertices that it uses. Null if it draws nothing.
std::shared_ptr<const Deformable> read_primitive(const tinygltf::Primitive& primitive,
                                                 const GltfMaterial& material,
                                                 GltfAccessors& accessors);

}  // namespace pinhole
