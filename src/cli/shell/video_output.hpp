#pragma once

#include <filesystem>

#include "cli/shell/animation.hpp"

// An animation as one file, or as a stream on standard output.
namespace pinhole::cli {

enum class StreamFormat : std::uint8_t { y4m, rgba, png };

void write_stream(const Animation& animation, StreamFormat format);

/// Whether `path` ends in .apng, .gif, .mp4, .webm or .y4m, in any letter case.
bool is_video_file(const std::filesystem::path& path);
/// Writes the format that the extension names, whole or not at all.
void write_video_file(const Animation& animation, const std::filesystem::path& path);

}  // namespace pinhole::cli
