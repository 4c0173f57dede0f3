#pragma once

#include "core/indexed_image.hpp"
#include "io/file.hpp"

namespace pinhole {

/// A PNG with a palette, which stb_image_write cannot make.
Bytes encode_indexed_png(const IndexedImage& image);

}  // namespace pinhole
