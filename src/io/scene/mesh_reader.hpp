#pragma once

#include "io/scene/json.hpp"
#include "pinhole/object.hpp"

namespace pinhole {

/// An inline mesh: one of plain numbers, one whose positions move, or a plot.
ObjectShape read_mesh(Json object);

}  // namespace pinhole
