#pragma once

#include <cstdint>
#include <span>

#include "pinhole/environment.hpp"

namespace pinhole {

/// As many as a "16K" environment has.
inline constexpr std::size_t kMaxEnvironmentPixels = std::size_t{16384} * 8192;

/// Reads a Radiance file. Throws Error with the cause.
RadianceImage decode_radiance(std::span<const std::uint8_t> bytes);

}  // namespace pinhole
