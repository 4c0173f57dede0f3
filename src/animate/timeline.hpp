#pragma once

#include <vector>

#include "batch/loaded_job.hpp"
#include "pinhole/cameras.hpp"

namespace pinhole {

/// The frames of an animation: a scene's own, or the scene through one given camera after another.
/// A Moment here is on the animation's clock, whatever time a camera asks of the scene.
class Timeline {
 public:
  /// `cameras` is a transforms.json, or empty. It counts among the job's files.
  Timeline(const Job& job, const std::filesystem::path& cameras, const RunOptions& run);

  const LoadedJob& loaded() const { return loaded_; }
  bool has_cameras() const { return !cameras_.empty(); }
  /// 0 for a scene with neither cameras nor a duration.
  std::int64_t frame_count() const;

  /// What the scene shows at that moment.
  Moment scene_moment(Moment moment) const;
  Size size(Moment moment) const;
  /// As PreparedScene's. Any number of threads may call it at once.
  void evaluate(Moment moment, DrawList& list) const;

 private:
  LoadedJob load(const Job& job, const std::filesystem::path& cameras, const RunOptions& run);
  const PosedCamera& camera_at(Moment moment) const;

  // With cameras, these two are filled while `loaded_` is made.
  std::vector<PosedCamera> cameras_;
  Scene scene_;
  LoadedJob loaded_;
};

/// The camera of each of these frames. Throws Error, naming the frame, on one that is no pinhole.
std::vector<PosedCamera> cameras_of(const Timeline& timeline, std::span<const std::int64_t> frames);

}  // namespace pinhole
