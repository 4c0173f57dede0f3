#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "pinhole/pass_files.hpp"

// The files of the depth, normal and id passes. save_passes itself is in the public headers.
namespace pinhole {

/// What takes the place of the image's extension, for each file of these passes.
std::vector<std::string_view> pass_suffixes(PassChoice choice);
inline constexpr PassChoice kAllPasses{true, true, true};
inline constexpr std::string_view kDepthSuffix = ".depth.npy";

std::filesystem::path pass_path(std::filesystem::path image, std::string_view suffix);

/// Like save_passes, and returns a line for each file with its suffix and digest. Other programs
/// read these formats strictly, so the files themselves have no room for a stamp.
std::string save_and_list_passes(const Passes& passes, const IdNames& names,
                                 const std::filesystem::path& image);

/// Whether that list has a line for the suffix, and the file still has the bytes that it records.
bool is_as_listed(std::string_view list, const std::filesystem::path& image,
                  std::string_view suffix);

}  // namespace pinhole
