#pragma once

#include <algorithm>
#include <filesystem>

#include "os/paths.hpp"
#include "pinhole/error.hpp"
#include "pinhole/image_io.hpp"

namespace pinhole {

/// Whether the file is a PNG with this text. A missing or damaged file has none.
inline bool has_stamp(const std::filesystem::path& path, const PngText& stamp) {
  try {
    return !is_absent(path) && std::ranges::count(read_png_text(path), stamp) > 0;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace pinhole
