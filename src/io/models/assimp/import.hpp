#pragma once

#include <string>

#include "io/models/assimp/imported_scene.hpp"
#include "io/models/references.hpp"

namespace pinhole {

/// Has Assimp read `bytes` as the file of that name, in a process of its own, where a crash or a
/// hang is just an Error. It gets other files through `references` alone.
ImportedScene import_with_assimp(std::span<const std::uint8_t> bytes, const std::string& file_name,
                                 References& references);

}  // namespace pinhole
