#pragma once

#include <filesystem>
#include <string>

#include "cli/shell/animation.hpp"

// An animation as numbered image files.
namespace pinhole::cli {

struct FrameFiles {
  /// The last run of # in its file name stands for the frame's number.
  std::filesystem::path pattern;
  std::string fingerprint;  ///< Each PNG carries it.
  bool resume = false;      ///< Whether to skip frames that carry it already.
};

void write_frame_files(Animation animation, const FrameFiles& files);

}  // namespace pinhole::cli
