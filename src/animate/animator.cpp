#include <algorithm>

#include "animate/fingerprint.hpp"
#include "animate/frame_files.hpp"
#include "animate/video_output.hpp"
#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "batch/jobs.hpp"
#include "batch/reporting.hpp"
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
    if (request.resume || request.shard) {
      fail(
          "--resume and --shard need numbered frames, as in -o 'out/####.png', not a single "
          "output");
    }
    if (request.prune) fail("--prune needs numbered frames, as in -o 'out/####.png'");
    return output;
  }
  const bool is_numbered = output.stem().string().find('#') != std::string::npos;
  if (is_folder(output) || (!output.has_extension() && !is_numbered)) {
    return output / "####.png";
  }
  if (!can_save_image_as(output)) {
    fail(
        "{}: cannot write this format; use .apng, .gif, .mp4, .webm, .y4m, numbered frames as in "
        "'spin_####.png', or end a folder's name with /",
        output.string());
  }
  if (!is_numbered) {
    fail("{}: put #### in the file's name for the frame's number, or use .apng for one file",
         output.string());
  }
  if (request.resume && !has_extension(output.native(), ".png")) {
    fail("--resume needs PNG frames: no other format records what a frame was made from");
  }
  return output;
}

/// Shards take the frames in turn, so a costly stretch is spread over all of them.
std::vector<std::int64_t> select_frames(const AnimationRequest& request, const LoadedJob& loaded) {
  const std::int64_t frame_count = loaded.scene.frame_count();
  std::vector<std::int64_t> listed = request.frames;
  std::ranges::sort(listed);
  listed.erase(std::unique(listed.begin(), listed.end()), listed.end());
  if (frame_count == 0) {
    fail("{}: there is no duration; give --duration or --turntable, or set animation.duration",
         loaded.job.label());
  }
  if (!listed.empty() && (listed.front() < 0 || listed.back() >= frame_count)) {
    fail("--frames: there is no frame {}; {} has frames 0..{}",
         listed.front() < 0 ? listed.front() : listed.back(), loaded.job.label(), frame_count - 1);
  }
  const Shard shard = request.shard.value_or(Shard());
  check_shard(shard);
  const std::int64_t end = listed.empty() ? frame_count : std::ssize(listed);
  std::vector<std::int64_t> share;
  for (std::int64_t place = shard.number - 1; place < end; place += shard.count) {
    share.push_back(listed.empty() ? place : listed[place]);
  }
  return share;
}

}  // namespace

struct Animator::State {
  AnimationRequest request;
  RunOptions run;
  LoadedJob loaded;
  std::string fingerprint = {};  ///< Only for numbered frames.
};

Animator::Animator(const Job& job, const AnimationRequest& request, const RunOptions& run) {
  const fs::path output = plan_output(request, job);
  std::optional<ReadLog> log;
  if (output != "-" && !is_video_file(output)) log.emplace();
  with_threads(run.threads, [&] {
    state_ = std::make_unique<State>(State{request, run, load_job(job, run)});
  });
  const LoadedJob& loaded = state_->loaded;
  state_->request.output = output;
  state_->request.frames = select_frames(request, loaded);
  if (log) state_->fingerprint = fingerprint(loaded, *log);
  if (!loaded.scene.is_animated() && loaded.scene.frame_count() > 1) {
    warn(run, job.label() + ": nothing depends on the time, so all frames are the same");
  }
}

Animator::~Animator() = default;

AnimationResult Animator::write() const {
  const AnimationRequest& request = state_->request;
  const Animation animation{state_->run, state_->loaded, request.frames};
  AnimationResult result;
  with_threads(state_->run.threads, [&] {
    if (request.format) {
      result = write_video_stream(animation, *request.format);
    } else if (is_video_file(request.output)) {
      result = write_video_file(animation, request.output);
    } else {
      result = write_frame_files(
          animation, {request.output, state_->fingerprint, request.resume, request.prune});
    }
  });
  return result;
}

}  // namespace pinhole
