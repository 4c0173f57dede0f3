#pragma once

#include <array>
#include <string_view>

#include "pinhole/mesh.hpp"

namespace pinhole {

inline constexpr std::array<std::string_view, 11> kBuiltinMeshNames{
    "f",        "f-solid", "cube",  "plane", "circle", "sphere",
    "cylinder", "cone",    "torus", "grid",  "axes"};

/// Null for an unknown name. A cube has 8 vertices, but 24 `for_texture`, so that each face shows
/// the whole image.
MeshPtr make_builtin_mesh(std::string_view name, bool for_texture);

}  // namespace pinhole
