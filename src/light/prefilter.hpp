#pragma once

#include <span>

#include "light/light_levels.hpp"

namespace pinhole {

/// What a mirror of some roughness shows of an environment when seen head on: its mean under the
/// GGX lobe round each direction. At roughness 1 that is also the light on a matte surface.
/// `octaves` are the environment, twice as wide as high, at ever half the size, with 1 in w.
FloatImage prefiltered(std::span<const FloatImage> octaves, double roughness);

}  // namespace pinhole
