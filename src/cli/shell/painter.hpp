#pragma once

#include <chrono>

#include "cli/shell/loaded_job.hpp"
#include "render/frame_renderer.hpp"

namespace pinhole::cli {

/// The working memory for one picture at a time. Keep it for the next one.
class Painter {
 public:
  explicit Painter(const SceneOptions& options) : options_(&options), renderer_(options.simd) {}

  /// Draws the job into `image()`. An Error names the input.
  FrameReport paint(const LoadedJob& loaded, Moment moment);
  /// The same for a picture that stands alone: it warns, and says why, if nothing is visible, and
  /// prints `--stats`.
  void paint_still(const LoadedJob& loaded, Moment moment);

  const Image& image() const { return image_; }
  const DrawList& list() const { return list_; }

 private:
  const SceneOptions* options_;
  FrameRenderer renderer_;
  DrawList list_;
  Image image_;
  std::chrono::duration<double, std::milli> scene_time_{};
  std::chrono::duration<double, std::milli> drawing_time_{};
};

}  // namespace pinhole::cli
