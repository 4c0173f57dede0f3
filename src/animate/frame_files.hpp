#pragma once

#include <filesystem>
#include <string>

#include "animate/animation.hpp"

// An animation as numbered image files.
namespace pinhole {

struct FrameFiles {
  /// The last run of # in its file name stands for the frame's number.
  std::filesystem::path pattern;
  std::string fingerprint;  ///< Each PNG carries it.
  bool resume = false;      ///< Whether to skip frames that carry it already.
  bool prune = false;       ///< Whether to remove the frames that another run left.
};

AnimationResult write_frame_files(Animation animation, const FrameFiles& files);

}  // namespace pinhole
