#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace pinhole {

/// The colours that a file's samples stand for. A file that does not say means sRGB.
struct ColorProfile {
  std::string name = "sRGB";    ///< For people.
  std::string definition = {};  ///< Equal for equal profiles. Empty for sRGB, however it is spelt.
};

/// A profile that is not recognised as sRGB equals only one with the same tags.
ColorProfile read_icc_profile(std::span<const std::uint8_t> icc);

}  // namespace pinhole
