#include <unistd.h>

#include <csignal>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "cli/commands/commands.hpp"
#include "cli/options/values.hpp"
#include "cli/shell/fingerprint.hpp"
#include "cli/shell/frame_files.hpp"
#include "cli/shell/frame_list.hpp"
#include "cli/shell/interruption.hpp"
#include "cli/shell/video_output.hpp"
#include "os/paths.hpp"
#include "pinhole/image_io.hpp"

namespace pinhole::cli {
namespace fs = std::filesystem;
namespace {

struct Shard {
  std::int64_t number = 1;  ///< From 1.
  std::int64_t count = 1;
};

struct AnimateRequest {
  SceneOptions scene;
  fs::path output;  ///< Empty for the default.
  std::optional<StreamFormat> format;
  std::vector<std::int64_t> frames;  ///< Empty for all.
  std::optional<Shard> shard;
  bool resume = false;
};

Shard parse_shard(const std::string& text) {
  const std::vector<std::string_view> parts = split(text, '/');
  if (parts.size() != 2) fail("expected K/N, as in 1/4, not '{}'", text);
  const std::int64_t count = parse_integer(parts[1], 1, kMaxFrames);
  return {parse_integer(parts[0], 1, count), count};
}

/// "-", a video file, or a pattern for numbered frames.
fs::path plan_output(const AnimateRequest& request, const Job& job) {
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
    if (output == "-" && isatty(STDOUT_FILENO) != 0) fail("will not write frames to a terminal");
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
std::vector<std::int64_t> select_frames(const AnimateRequest& request, const LoadedJob& loaded) {
  const std::int64_t frame_count = loaded.scene.frame_count();
  const std::vector<std::int64_t>& listed = request.frames;
  if (frame_count == 0) {
    fail("{}: there is no duration; give --duration or --turntable, or set animation.duration",
         loaded.job.label());
  }
  if (!listed.empty() && listed.back() >= frame_count) {
    fail("--frames: there is no frame {}; {} has frames 0..{}", listed.back(), loaded.job.label(),
         frame_count - 1);
  }
  const Shard shard = request.shard.value_or(Shard());
  const std::int64_t end = listed.empty() ? frame_count : std::ssize(listed);
  std::vector<std::int64_t> share;
  for (std::int64_t place = shard.number - 1; place < end; place += shard.count) {
    share.push_back(listed.empty() ? place : listed[place]);
  }
  return share;
}

ExitStatus run_animate(const AnimateRequest& request) {
  // A closed pipe and a file past its size limit become errors like any other.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGCHLD, SIG_DFL);  // Were it ignored, ffmpeg's exit status would be lost.

  const Job job = find_one_job(request.scene);
  const fs::path output = plan_output(request, job);
  const fs::file_time_type loading_began = fs::file_time_type::clock::now();
  const LoadedJob loaded = load_job(job, request.scene);
  const Animation animation{request.scene, loaded, select_frames(request, loaded)};
  if (!loaded.scene.is_animated() && loaded.scene.frame_count() > 1) {
    warn(request.scene, job.label() + ": nothing depends on the time, so all frames are the same");
  }

  if (request.format) {
    write_stream(animation, *request.format);
  } else if (is_video_file(output)) {
    with_orderly_interruption([&] { write_video_file(animation, output); });
  } else {
    const FrameFiles files{output, fingerprint(loaded, request.scene, loading_began),
                           request.resume};
    with_orderly_interruption([&] { write_frame_files(animation, files); });
  }
  return ExitStatus::success;
}

}  // namespace

Command animate_command() {
  using Text = const std::string&;
  const auto request = std::make_shared<AnimateRequest>();
  const std::vector<std::string> formats{"y4m", "rgba", "png"};
  const auto take_format = [request, formats](Text text) {
    request->format = static_cast<StreamFormat>(parse_choice(text, formats));
  };
  return {
      "animate",
      "Render an animation to numbered frames, a video file or a stream",
      scene_options(
          request->scene, Inputs::one,
          {path_option("-o,--output", "PATH",
                       "Frames as in 'spin_####.png' (default out/<name>/####.png), a folder, an "
                       ".apng, .gif, .mp4, .webm or .y4m file, or -",
                       request->output),
           {"--format", "y4m|rgba|png", "What -o - streams to standard output", take_format, false,
            formats},
           {"--frames", "LIST", "Only these frames, as in 0..59, 1,5,10..20 or 0..100:5",
            [request](Text text) { request->frames = parse_frame_list(text); }},
           {"--shard", "K/N", "Only the K-th of N even shares of the frames, K from 1",
            [request](Text text) { request->shard = parse_shard(text); }},
           flag("--resume", "Skip frames already made from the same files and options",
                request->resume)}),
      {"pinhole animate scenes/cube.json -o 'out/spin_####.png'",
       "pinhole animate part.stl --turntable -o spin.mp4",
       "pinhole animate scenes/cube.json --shard 2/8 --resume",
       "pinhole animate scenes/cube.json -o - --format y4m | mpv -"},
      [request] { return run_animate(*request); }};
}

}  // namespace pinhole::cli
