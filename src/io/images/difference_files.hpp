#pragma once

#include <filesystem>

#include "image/indexed_image.hpp"
#include "os/file.hpp"
#include "pinhole/compare.hpp"

// Difference images as files. Each carries a mark, by which a later run knows it from a user's.
namespace pinhole {

Bytes difference_png(const IndexedImage& difference);
Bytes difference_png(ComparedImage golden, ComparedImage actual, const CompareOptions& options);

/// Removes the file if it is a difference image; anything else, or nothing, is left as it is.
void remove_difference_image(const std::filesystem::path& path);

}  // namespace pinhole
