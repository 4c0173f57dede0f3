#pragma once

#include "io/models/gltf/document.hpp"
#include "io/models/rig.hpp"

namespace pinhole {

/// Adds the lights and cameras of these nodes to the rig, the cameras in the order of the file's
/// list of them. The meshes do not depend on either, so a broken one only warns.
void read_fixtures(const GltfDocument& document, const std::vector<std::size_t>& nodes, Rig& rig);

}  // namespace pinhole
