#pragma once

#include <memory>
#include <span>
#include <string>

#include "pinhole/image_io.hpp"
#include "pinhole/texture.hpp"

namespace pinhole {

/// From the header alone. Throws Error, with the name, if it is not that of a texture.
Size encoded_texture_size(const std::string& name, std::span<const std::uint8_t> file);

/// A large PNG or JPEG that looks whole stays encoded until it is drawn, and any fault in it shows
/// then. Other images are decoded now. Errors start with the name.
std::shared_ptr<const Texture> encoded_texture(const std::string& name,
                                               std::span<const std::uint8_t> file,
                                               JpegDecoder jpeg);

}  // namespace pinhole
