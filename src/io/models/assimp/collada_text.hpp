#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string>

namespace pinhole {

/// The same COLLADA document in the form that Assimp reads rightly: in UTF-8, without comments or
/// blanks around text, and with each texture's UV set in its name. Adds what Assimp would skip in
/// silence to `log`, and throws Error on bad XML. It is for Assimp's process, which bounds its
/// time and memory.
std::string plain_collada(std::span<const std::uint8_t> bytes, std::set<std::string>& log);

}  // namespace pinhole
