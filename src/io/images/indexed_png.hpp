#pragma once

#include "image/indexed_image.hpp"
#include "os/file.hpp"
#include "pinhole/compare.hpp"
#include "pinhole/image_io.hpp"

// The kinds of PNG that stb_image_write cannot make.
namespace pinhole {

Bytes encode_indexed_png(const IndexedImage& image, std::span<const PngText> text = {});

/// With 16 bits a sample if the image has them.
Bytes encode_stored_png(ComparedImage stored);

}  // namespace pinhole
