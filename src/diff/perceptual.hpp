#pragma once

#include "pinhole/image.hpp"

namespace pinhole {

/// Whether pixelmatch 7.2 counts the pixel at (x, y) of two images of one size as different.
bool looks_different(const Image& golden, const Image& actual, int x, int y, double threshold,
                     bool include_aa);

}  // namespace pinhole
