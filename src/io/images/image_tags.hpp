#pragma once

#include <cstdint>
#include <span>

#include "io/images/color_profile.hpp"
#include "io/images/png_chunks.hpp"

namespace pinhole {

/// What a file says, beside its samples, that changes how a viewer shows them.
struct ImageTags {
  ColorProfile profile = {};
  int orientation = 1;  ///< As Exif numbers them, from 1, which is upright, to 8.

  bool is_plain() const { return profile.definition.empty() && orientation == 1; }
};

ImageTags png_tags(std::span<const PngChunk> chunks);
ImageTags jpeg_tags(std::span<const std::uint8_t> file);
ImageTags webp_tags(std::span<const std::uint8_t> file);
ImageTags bmp_tags(std::span<const std::uint8_t> file);

}  // namespace pinhole
