#pragma once

#include "image/indexed_image.hpp"
#include "os/file.hpp"
#include "pinhole/image_io.hpp"

namespace pinhole {

/// A PNG with a palette, which stb_image_write cannot make.
Bytes encode_indexed_png(const IndexedImage& image, std::span<const PngText> text = {});

}  // namespace pinhole
