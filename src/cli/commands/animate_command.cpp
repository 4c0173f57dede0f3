#include <fmt/core.h>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "cli/commands/commands.hpp"
#include "cli/shell/console.hpp"
#include "options/drawing_options.hpp"
#include "os/signals.hpp"
#include "os/streams.hpp"

namespace pinhole::cli {
namespace {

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

ExitStatus run_animate(const AnimateArguments& arguments) {
  const bool is_stream = arguments.request.output == "-";
  if (is_stream && output_is_terminal()) fail("will not write frames to a terminal");
  const RunOptions run = printing_run(arguments);
  const Animator animator(find_one_job(arguments.inputs(), run), arguments.request, run);
  if (is_stream) {
    widen_standard_output();
    animator.write();
    return ExitStatus::success;
  }
  AnimationResult result;
  with_orderly_interruption([&] { result = animator.write(); });
  if (!arguments.quiet) print_result(result, arguments.request);
  return ExitStatus::success;
}

}  // namespace

Command animate_command() {
  return make_command("animate", "Render an animation to numbered frames, a video file or a stream",
                      {"pinhole animate scenes/cube.json -o 'out/spin_####.png'",
                       "pinhole animate part.stl --turntable -o spin.mp4",
                       "pinhole animate scenes/cube.json --shard 2/8 --resume",
                       "pinhole animate scenes/cube.json -o - --format y4m | mpv -"},
                      run_animate);
}

}  // namespace pinhole::cli
