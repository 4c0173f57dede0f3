#include "base/fail.hpp"
#include "base/text.hpp"
#include "cli/commands/commands.hpp"
#include "cli/options/frame_list.hpp"
#include "cli/options/scene_options.hpp"
#include "cli/options/values.hpp"
#include "os/signals.hpp"
#include "os/streams.hpp"
#include "pinhole/animate.hpp"

namespace pinhole::cli {
namespace {

struct AnimateOptions : AnimationRequest {
  SceneOptions scene;
};

void print_result(const AnimationResult& result, const AnimationRequest& request) {
  const std::string frames = counted(result.written, "frame");
  if (result.fps) {
    return fmt::print("{}: {} at {:g} fps{}\n", result.output.string(), frames, *result.fps,
                      result.is_resampled ? ", the most for this format" : "");
  }
  fmt::print("{}: {} written{}{}\n", result.output.string(), frames,
             request.resume ? fmt::format(", {} up to date", result.up_to_date) : "",
             result.removed > 0 ? fmt::format(", {} removed", result.removed) : "");
}

ExitStatus run_animate(const AnimateOptions& options) {
  const bool is_stream = options.output == "-";
  if (is_stream && output_is_terminal()) fail("will not write frames to a terminal");
  const RunOptions run = options.scene.run();
  const Animator animator(find_one_job(options.scene.inputs(), run), options, run);
  if (is_stream) {
    widen_standard_output();
    animator.write();
    return ExitStatus::success;
  }
  AnimationResult result;
  with_orderly_interruption([&] { result = animator.write(); });
  if (!options.scene.quiet) print_result(result, options);
  return ExitStatus::success;
}

}  // namespace

Command animate_command() {
  using Text = const std::string&;
  const auto request = std::make_shared<AnimateOptions>();
  const std::vector<std::string> formats{"y4m", "rgba", "png"};
  const auto take_format = [request, formats](Text text) {
    request->format = static_cast<StreamFormat>(parse_choice(text, formats));
  };
  return {
      "animate",
      "Render an animation to numbered frames, a video file or a stream",
      scene_options(
          request->scene, InputCount::one,
          {path_option("-o,--output", "PATH",
                       "Frames as in 'spin_####.png' (default out/<name>/####.png), a folder, an "
                       ".apng, .gif, .mp4, .webm or .y4m file, or -",
                       request->output),
           {"--format", "y4m|rgba|png", "What -o - streams to standard output", take_format, false,
            formats},
           {"--frames", "LIST", "Only these frames, as in 0..59, 1,5,10..20 or 0..100:5",
            [request](Text text) { request->frames = parse_frame_list(text); }},
           passes_option(request->passes),
           path_option("--cameras", "FILE",
                       "One frame for each camera of a NeRF or nerfstudio transforms.json",
                       request->cameras),
           path_option("--write-cameras", "FILE.json", "Write each frame's camera in that format",
                       request->write_cameras),
           shard_option("frames", [request](Shard shard) { request->shard = shard; }),
           flag("--prune", "Remove the frames that a longer run left", request->prune),
           flag("--resume", "Skip frames already made from the same files and options",
                request->resume)}),
      {"pinhole animate scenes/cube.json -o 'out/spin_####.png'",
       "pinhole animate part.stl --turntable -o spin.mp4",
       "pinhole animate scenes/cube.json --shard 2/8 --resume",
       "pinhole animate scenes/cube.json -o - --format y4m | mpv -"},
      [request] { return run_animate(*request); },
      &request->scene.configuration};
}

}  // namespace pinhole::cli
