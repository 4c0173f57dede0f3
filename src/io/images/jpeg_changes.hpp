#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "diff/difference_image.hpp"

namespace pinhole {

/// The parts in which two JPEGs may differ, as libjpeg-turbo decodes them, with enough about
/// them for any rule that looks at a pixel's neighbours.
struct JpegChanges {
  std::array<Image, 2> images;
  Excerpt excerpt;
};

/// Decodes only the units whose coefficients differ. Unset if that would be most of them, or if
/// the files are not both whole, regular and alike in size and quality.
std::optional<JpegChanges> jpeg_changes(std::array<std::span<const std::uint8_t>, 2> files);

}  // namespace pinhole
