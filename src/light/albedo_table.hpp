#pragma once

#include "light/light_levels.hpp"

namespace pinhole {

/// The side of the table. Its columns and rows stand for equal steps from 0 to 1, ends included.
inline constexpr int kAlbedoSteps = 24;

/// The share of an even environment that one bounce reflects toward the viewer, by the square root
/// of n·v (across) and roughness (down). For GGX it is f0 · x + f90 · y; for sheen it is z.
const LightLevels& albedo_table();

}  // namespace pinhole
