#pragma once

#include "io/models/references.hpp"

namespace pinhole {

/// For a material whose loaded `roughness` map holds glossiness, times `factor`: turns
/// that into the roughness map that it stands for.
void roughen_by_glossiness_map(Material& material, float factor, References& references);

}  // namespace pinhole
