#pragma once

#include <string>

#include "pinhole/simd.hpp"
#include "pipeline/draw_list.hpp"

namespace pinhole {

/// The text of an SVG file, made on the current arena's threads. It depends on the list alone.
std::string encode_svg(const DrawList& list, Simd simd);

}  // namespace pinhole
