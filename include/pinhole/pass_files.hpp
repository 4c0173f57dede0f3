#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>

#include "pinhole/passes.hpp"

namespace pinhole {

using IdNames = std::map<std::uint16_t, std::string>;

/// `--passes`
struct PassRequest {
  bool color = true;
  PassChoice others = {};
};

/// Writes the passes that are not empty beside `image`, which need not exist: for a.png, as
/// a.depth.npy, a.normal.npy, a.id.png and a.id.json. Throws Error.
void save_passes(const Passes& passes, const IdNames& names, const std::filesystem::path& image);

}  // namespace pinhole
