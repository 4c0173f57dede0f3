#pragma once

#include <filesystem>

#include "animate/animation.hpp"

// An animation as one file, or as a stream.
namespace pinhole {

AnimationResult write_video_stream(const Animation& animation, StreamFormat format);

/// Whether `path` ends in .apng, .gif, .mp4, .webm or .y4m, in any letter case.
bool is_video_file(const std::filesystem::path& path);
/// Writes the format that the extension names, whole or not at all.
AnimationResult write_video_file(const Animation& animation, const std::filesystem::path& path);

}  // namespace pinhole
