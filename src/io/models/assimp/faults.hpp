#pragma once

#include <span>
#include <string>
#include <string_view>

#include "io/models/references.hpp"

// Assimp carries on after most faults, and notices only some.
namespace pinhole {

/// Throws Error for a file that lacks its end, in the formats whose first part Assimp would draw.
void check_is_whole(std::span<const std::uint8_t> bytes, std::string_view extension);

/// Warns of what the file holds that Assimp leaves out without a word.
void warn_of_what_assimp_skips(std::span<const std::uint8_t> bytes, std::string_view extension,
                               References& references);

/// Warns with each line of Assimp's log, unless it is known to leave the picture as it should be.
void pass_on_log(std::span<const std::string> log, References& references);

}  // namespace pinhole
