#pragma once

#include <string_view>

#include "pinhole/mesh.hpp"

namespace pinhole {

/// Letters stand this many units tall, and start this many apart.
inline constexpr int kLetterHeight = 8;
inline constexpr int kLetterPitch = 7;

/// Capitals, digits and commas as polylines to stroke, from the top left corner with +y down. Any
/// other character is a space.
MeshData lettering(std::string_view text);

}  // namespace pinhole
