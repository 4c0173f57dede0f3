#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

#include "pinhole/batch.hpp"

// Numbered frames, video files and streams, as `pinhole animate` writes them.
namespace pinhole {

enum class StreamFormat : std::uint8_t { y4m, rgba, png };

/// Members are named after the options in docs/animation.md.
struct AnimationRequest {
  /// A pattern such as "spin_####.png", a folder, a video file, or "-" for `Callbacks::on_stream`.
  /// Empty for out/<name>/.
  std::filesystem::path output = {};
  std::optional<StreamFormat> format = {};  ///< Of "-".
  std::vector<std::int64_t> frames = {};    ///< Empty for all.
  std::optional<Shard> shard = {};
  bool resume = false;
  bool prune = false;
  PassRequest passes = {};
  std::filesystem::path cameras = {};
  std::filesystem::path write_cameras = {};
};

struct AnimationResult {
  std::filesystem::path output = {};  ///< The file, or the pattern with a # for each digit.
  std::size_t written = 0;
  std::size_t up_to_date = 0;
  std::size_t removed = 0;
  std::optional<double> fps = {};  ///< Of a video file.
  bool is_resampled = false;       ///< Whether the format cannot play the scene's own rate.
};

/// An animation that is loaded and ready to be written. Everything here throws Error.
class Animator {
 public:
  Animator(const Job& job, const AnimationRequest& request, const RunOptions& run = {});
  ~Animator();
  Animator(const Animator&) = delete;
  Animator& operator=(const Animator&) = delete;

  AnimationResult write() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace pinhole
