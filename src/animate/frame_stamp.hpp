#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "pinhole/image.hpp"

// What a numbered frame was made from. It is written after the frame's passes: into the PNG, or
// for a frame without colour into a hidden file where the PNG would be.
namespace pinhole {

struct FrameStamp {
  std::string origin;       ///< "12 of <fingerprint>". The number exposes a renamed frame.
  std::string passes = {};  ///< What `save_and_list_passes` returned.
};

void save_stamped(const Image& image, const std::filesystem::path& path, const FrameStamp& stamp);
/// Unset for a file that is missing, damaged or no frame of pinhole's.
std::optional<FrameStamp> stamp_in(const std::filesystem::path& path);

/// Where the stamp of the frame at `path` goes if it has no colour.
std::filesystem::path loose_stamp_path(const std::filesystem::path& path);
void save_loose_stamp(const std::filesystem::path& path, const FrameStamp& stamp);
std::optional<FrameStamp> loose_stamp_of(const std::filesystem::path& path);

}  // namespace pinhole
