#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "pinhole/image.hpp"

// BMP and TGA. stb_image's readers would take a truncated file for a whole one.
namespace pinhole {

Size bmp_size(std::span<const std::uint8_t> file);
Image decode_bmp(std::span<const std::uint8_t> file);

/// A TGA has no signature, so this asks whether its header makes sense.
bool is_tga(std::span<const std::uint8_t> file);
Size tga_size(std::span<const std::uint8_t> file);
Image decode_tga(std::span<const std::uint8_t> file);

/// Both formats have spare bits that some writers fill with alpha and others leave at zero.
inline void make_opaque_if_alpha_is_unused(Image& image) {
  if (std::ranges::any_of(image.pixels(), [](Rgba8 pixel) { return pixel.a != 0; })) return;
  for (Rgba8& pixel : image.pixels()) pixel.a = 255;
  image.reshape(image.size(), Channels::rgb);
}

/// A value from 0 to `full` as the nearest from 0 to 255.
inline std::uint8_t scaled_to_8_bits(std::uint64_t value, std::uint64_t full) {
  return full == 255 ? value : (value * 255 + full / 2) / full;
}

}  // namespace pinhole
