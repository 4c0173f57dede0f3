#pragma once

#include <cstdint>
#include <span>

namespace pinhole {

enum class ImageFormat { png, jpeg, webp, bmp, tga };

/// By content. Throws Error for any other.
ImageFormat image_format(std::span<const std::uint8_t> file);

}  // namespace pinhole
