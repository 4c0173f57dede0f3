#pragma once

#include "io/models/gltf/document.hpp"
#include "io/models/rig.hpp"

namespace pinhole {

/// Warns of the channels that it leaves out.
Rig::Animation read_animation(const GltfDocument& document, std::size_t index);

}  // namespace pinhole
