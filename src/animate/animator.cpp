#include <algorithm>
#include <numeric>

#include "animate/fingerprint.hpp"
#include "animate/frame_files.hpp"
#include "animate/frame_names.hpp"
#include "animate/video_output.hpp"
#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "batch/jobs.hpp"
#include "batch/protected_files.hpp"
#include "batch/reporting.hpp"
#include "io/datasets/pass_files.hpp"
#include "os/file.hpp"
#include "os/paths.hpp"
#include "pinhole/animate.hpp"
#include "pinhole/image_io.hpp"

namespace pinhole {
namespace fs = std::filesystem;
namespace {

/// "-", a video file, or a pattern for numbered frames.
fs::path plan_output(const AnimationRequest& request, const Job& job) {
  fs::path output = request.output.empty() ? fs::path("out") / job.name / "" : request.output;
  if (output == "-" && !request.format) fail("-o - needs --format y4m, rgba or png");
  if (output != "-" && request.format) {
    fail("--format goes with -o -; a file's extension decides its format");
  }

  if (output == "-" || is_video_file(output)) {
    if (request.resume || request.shard || request.prune || request.passes.others.any()) {
      fail(
          "--resume, --shard, --prune and --passes need numbered frames, as in -o 'out/####.png', "
          "not a single output");
    }
    return output;
  }
  const bool has_hash = output.stem().string().find('#') != std::string::npos;
  if (is_folder(output) || (!output.has_extension() && !has_hash)) {
    return output / "####.png";
  }
  if (!can_save_image_as(output)) {
    fail(
        "{}: cannot write this format; use .apng, .gif, .mp4, .webm, .y4m, numbered frames as in "
        "'spin_####.png', or end a folder's name with /",
        output.string());
  }
  if (!has_hash) {
    fail("{}: put #### in the file's name for the frame's number, or use .apng for one file",
         output.string());
  }
  if (request.resume && request.passes.color && !has_extension(output.native(), ".png")) {
    fail("--resume needs PNG frames: no other format records what a frame was made from");
  }
  return output;
}

/// Rising, and each once.
std::vector<std::int64_t> chosen_frames(std::vector<std::int64_t> listed,
                                        const Timeline& timeline) {
  const std::int64_t frame_count = timeline.frame_count();
  const std::string label = timeline.loaded().job.label();
  if (frame_count == 0) {
    fail(
        "{}: there is no duration; give --duration, --turntable or --cameras, or set "
        "animation.duration",
        label);
  }
  if (listed.empty()) {
    listed.resize(frame_count);
    std::iota(listed.begin(), listed.end(), 0);
  }
  std::ranges::sort(listed);
  listed.erase(std::unique(listed.begin(), listed.end()), listed.end());
  for (const std::int64_t frame : {listed.back(), listed.front()}) {
    if (frame < 0 || frame >= frame_count) {
      fail("--frames: there is no frame {}; {} has frames 0..{}", frame, label, frame_count - 1);
    }
  }
  return listed;
}

/// Shards take the frames in turn, so a costly stretch is spread over all of them.
std::vector<std::int64_t> share_of(const std::vector<std::int64_t>& frames, Shard shard) {
  check_shard(shard);
  std::vector<std::int64_t> share;
  for (std::int64_t place = shard.number - 1; place < std::ssize(frames); place += shard.count) {
    share.push_back(frames[place]);
  }
  return share;
}

bool is_numbered(const fs::path& output) {
  return output != "-" && !is_video_file(output);
}

/// Of all the chosen frames, so that every shard writes the same file.
std::string cameras_text(const Timeline& timeline, const std::vector<std::int64_t>& frames,
                         const AnimationRequest& request) {
  const fs::path& file = request.write_cameras;
  if (!has_extension(file.native(), ".json")) {
    fail("--write-cameras: expected a name that ends in .json, not '{}'", file.string());
  }
  ProtectedFiles(timeline.loaded().files).check(file);
  std::vector<PosedCamera> cameras = cameras_of(timeline, frames);
  if (!is_numbered(request.output)) return cameras_json(cameras);

  const FrameNames names(request.output, timeline.frame_count());
  const fs::path folder =
      fs::proximate(fs::absolute(names.folder() / "."), fs::absolute(file).parent_path());
  for (std::size_t index = 0; index < frames.size(); ++index) {
    const fs::path image = (folder / names.name(frames[index])).lexically_normal();
    if (request.passes.color) cameras[index].image_file = image.string();
    if (request.passes.others.depth) {
      cameras[index].depth_file = pass_path(image, kDepthSuffix).string();
    }
  }
  return cameras_json(cameras);
}

void give_warnings(const Timeline& timeline, std::int64_t first_frame, const RunOptions& run) {
  const PreparedScene& scene = timeline.loaded().scene;
  const std::string label = timeline.loaded().job.label();
  if (timeline.has_cameras()) return;
  if (!scene.is_animated() && scene.frame_count() > 1) {
    warn(run, label + ": nothing depends on the time, so all frames are the same");
  }
  DrawList list;
  naming(fmt::format("{}: frame {}", label, first_frame),
         [&] { scene.evaluate(scene.at_frame(first_frame), list); });
  for (const std::string& warning : scene.warnings(list)) {
    advise(run, fmt::format("{}: {}", label, warning));
  }
}

}  // namespace

struct Animator::State {
  AnimationRequest request;  ///< With the output settled, and this shard's frames.
  RunOptions run;
  Timeline timeline;
  std::string fingerprint = {};  ///< Only for numbered frames.
  std::string cameras = {};      ///< The text for `write_cameras`.
};

Animator::Animator(const Job& job, const AnimationRequest& request, const RunOptions& run) {
  const fs::path output = plan_output(request, job);
  with_threads(run.threads, [&] {
    std::optional<ReadLog> log;
    if (is_numbered(output)) log.emplace();
    state_ = std::make_unique<State>(State{request, run, Timeline(job, request.cameras, run)});
    const Timeline& timeline = state_->timeline;
    if (log) state_->fingerprint = fingerprint(timeline.loaded(), *log);

    const std::vector<std::int64_t> frames = chosen_frames(request.frames, timeline);
    state_->request.output = output;
    state_->request.frames = share_of(frames, request.shard.value_or(Shard()));
    if (!request.write_cameras.empty()) {
      state_->cameras = cameras_text(timeline, frames, state_->request);
    }
    give_warnings(timeline, frames.front(), run);
  });
}

Animator::~Animator() = default;

AnimationResult Animator::write() const {
  const AnimationRequest& request = state_->request;
  const Animation animation{state_->run, state_->timeline, request.frames, request.passes.others};
  AnimationResult result;
  with_threads(state_->run.threads, [&] {
    if (request.format) {
      result = write_video_stream(animation, *request.format);
    } else if (is_video_file(request.output)) {
      result = write_video_file(animation, request.output);
    } else {
      result = write_frame_files(animation, request, state_->fingerprint);
    }
  });
  if (!request.write_cameras.empty()) write_file(request.write_cameras, as_bytes(state_->cameras));
  return result;
}

}  // namespace pinhole
