#pragma once

#include "io/scene/json.hpp"
#include "pinhole/transform.hpp"

namespace pinhole {

/// A list of steps.
Transform read_transform(Json steps);

/// The 16 numbers of a 4×4, by `rows` or by `columns`. A 3×3 is 2D: its third row and column become
/// the fourth. Three rows of four lack only 0, 0, 0, 1.
std::vector<Number> read_matrix(Json matrix, Step::Kind kind);

}  // namespace pinhole
