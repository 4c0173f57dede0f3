#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "pinhole/buffer.hpp"
#include "pinhole/color.hpp"

namespace pinhole {

/// At most one of the two is set.
struct StlColors {
  std::optional<Color> whole;
  Buffer<Rgba8> facets;
};

/// The colours that a binary STL keeps in its title and in the two spare bytes of each facet.
StlColors read_stl_colors(std::span<const std::uint8_t> title,
                          std::span<const std::uint16_t> spare);

}  // namespace pinhole
