#pragma once

#include <chrono>

#include "batch/loaded_job.hpp"
#include "render/frame_renderer.hpp"

namespace pinhole {

/// The working memory for one picture at a time. Keep it for the next one.
class Painter {
 public:
  explicit Painter(const RunOptions& run, PassChoice choice = {})
      : run_(&run), choice_(choice), renderer_(run.simd) {}

  /// Draws the job into `image()`. An Error names the input.
  FrameReport paint(const LoadedJob& loaded, Moment moment);
  /// The same for a picture that stands alone: it warns, and says why, if nothing is visible, and
  /// reports its counts and times.
  void paint_still(const LoadedJob& loaded, Moment moment);

  const Image& image() const { return image_; }
  const Passes& passes() const { return passes_; }
  const DrawList& list() const { return list_; }

 private:
  const RunOptions* run_;
  PassChoice choice_;
  FrameRenderer renderer_;
  Passes passes_;
  DrawList list_;
  Image image_;
  std::chrono::duration<double, std::milli> scene_time_{};
  std::chrono::duration<double, std::milli> drawing_time_{};
};

}  // namespace pinhole
