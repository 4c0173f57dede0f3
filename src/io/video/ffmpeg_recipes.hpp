#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "io/video/video_format.hpp"
#include "os/child_process.hpp"

// Arguments for an ffmpeg that is fed bare RGBA frames.
namespace pinhole {

struct FfmpegJob {
  VideoFormat format;
  std::filesystem::path file;
  int threads = 1;
};

/// ffmpeg finds `side_input` at "pipe:3".
ChildProcess start_ffmpeg(std::vector<std::string> recipe,
                          std::span<const std::uint8_t> side_input = {});

/// H.264 as every player shows it needs even sides, so an odd one repeats its last row or column.
inline Size mp4_size(Size size) {
  return {size.width + size.width % 2, size.height + size.height % 2};
}

std::vector<std::string> mp4_recipe(const FfmpegJob& job);
std::vector<std::string> webm_recipe(const FfmpegJob& job);

/// A GIF takes two runs, since in one ffmpeg would hold every frame until it had the palette.
/// The first one's output is the second one's side input.
std::vector<std::string> gif_palette_recipe(const FfmpegJob& job);
std::vector<std::string> gif_recipe(const FfmpegJob& job);

}  // namespace pinhole
