#include "animate/timeline.hpp"

#include <cmath>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "io/datasets/posed_camera.hpp"

namespace pinhole {
namespace fs = std::filesystem;

Timeline::Timeline(const Job& job, const fs::path& cameras, const RunOptions& run)
    : loaded_(load(job, cameras, run)) {}

LoadedJob Timeline::load(const Job& job, const fs::path& cameras, const RunOptions& run) {
  Scene scene = read_input(job, run);
  if (cameras.empty()) return prepare_job(std::move(scene), job, run);
  if (!scene.panels.empty() || job.options.model.sheet) {
    fail("--cameras: {} has panels, each with a camera of its own", job.label());
  }

  cameras_ = load_cameras(cameras, job.options.size.value_or(scene.size));
  for (std::size_t frame = 0; job.options.size && frame < cameras_.size(); ++frame) {
    naming(fmt::format("--size: frame {} of {}", frame, cameras.string()),
           [&] { cameras_[frame] = cameras_[frame].resized(*job.options.size); });
  }
  scene.size = cameras_.front().size;
  scene.files.push_back(cameras);
  scene_ = scene_for(std::move(scene), job, run);
  return naming(job.label(), [&] {
    LoadedJob loaded{job, PreparedScene(scene_), std::move(scene_.files)};
    scene_.duration = loaded.scene.duration();
    return loaded;
  });
}

std::int64_t Timeline::frame_count() const {
  return has_cameras() ? std::ssize(cameras_) : loaded_.scene.frame_count();
}

const PosedCamera& Timeline::camera_at(Moment moment) const {
  return cameras_.at(static_cast<std::size_t>(moment.frame));
}

Moment Timeline::scene_moment(Moment moment) const {
  const std::optional<double> seconds = has_cameras() ? camera_at(moment).seconds : std::nullopt;
  if (!seconds) return moment;
  // The time of a frame gives that very frame, though seconds × fps may round beside it.
  const PreparedScene& scene = loaded_.scene;
  const Moment nearest = scene.at_frame(std::llround(*seconds * scene.fps()));
  return nearest.seconds == *seconds ? nearest : scene.at_time(*seconds);
}

Size Timeline::size(Moment moment) const {
  if (!has_cameras()) return loaded_.scene.size();
  const auto scaled = [&](int side) {
    return static_cast<int>(std::lround(side * loaded_.job.options.scale));
  };
  return {scaled(camera_at(moment).size.width), scaled(camera_at(moment).size.height)};
}

void Timeline::evaluate(Moment moment, DrawList& list) const {
  if (!has_cameras()) return loaded_.scene.evaluate(moment, list);
  const PosedCamera& posed = camera_at(moment);
  // Meshes, textures and all that is derived from them are shared, so this is quick.
  Scene seen = scene_;
  seen.size = posed.size;
  seen.camera = posed.camera();
  seen.camera.up = scene_.camera.up;  // For the ground and the environment.
  const auto scene = std::make_shared<const PreparedScene>(seen);
  scene->evaluate(scene_moment(moment), list);
  list.owned.push_back(scene);
}

std::vector<PosedCamera> cameras_of(const Timeline& timeline,
                                    std::span<const std::int64_t> frames) {
  constexpr std::size_t kFramesATask = 16;
  std::vector<PosedCamera> cameras(frames.size());
  parallel_tasks((frames.size() + kFramesATask - 1) / kFramesATask, [&](std::size_t task) {
    DrawList list;
    for (std::size_t index = task * kFramesATask;
         index < std::min(frames.size(), (task + 1) * kFramesATask); ++index) {
      naming(fmt::format("--write-cameras: {}: frame {}", timeline.loaded().job.label(),
                         frames[index]),
             [&] {
               const Moment moment = timeline.loaded().scene.at_frame(frames[index]);
               timeline.evaluate(moment, list);
               if (!list.panels.empty()) fail("there are panels, each with a camera of its own");
               cameras[index] = posed_camera_of(list.view, list.size);
               cameras[index].seconds = timeline.scene_moment(moment).seconds;
             });
    }
  });
  return cameras;
}

}  // namespace pinhole
