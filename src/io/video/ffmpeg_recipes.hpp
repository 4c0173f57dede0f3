#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "io/video/video_format.hpp"

// Arguments for an Ffmpeg that is fed bare RGBA frames.
namespace pinhole {

struct FfmpegJob {
  VideoFormat format;
  std::filesystem::path file;
  int threads = 1;
};

/// H.264 can halve the resolution of colour only where both sides are even.
inline bool needs_full_chroma(Size size) {
  return size.width % 2 != 0 || size.height % 2 != 0;
}

std::vector<std::string> mp4_recipe(const FfmpegJob& job);
std::vector<std::string> webm_recipe(const FfmpegJob& job);

/// A GIF takes two runs, since in one ffmpeg would hold every frame until it had the palette.
/// The first one's output is the second one's side input.
std::vector<std::string> gif_palette_recipe(const FfmpegJob& job);
std::vector<std::string> gif_recipe(const FfmpegJob& job);

}  // namespace pinhole
