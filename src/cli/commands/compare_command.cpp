#include <fmt/core.h>

#include "base/fail.hpp"
#include "batch/image_output.hpp"
#include "batch/loaded_job.hpp"
#include "batch/protected_files.hpp"
#include "batch/reporting.hpp"
#include "cli/commands/commands.hpp"
#include "cli/shell/console.hpp"
#include "options/drawing_options.hpp"
#include "os/streams.hpp"
#include "render/comparison.hpp"

namespace pinhole::cli {
namespace {

void print_figures(const RendererComparison& figures, std::FILE* stream) {
  fmt::print(stream,
             "inked pixels: {} by the pipeline, {} by the canvas, {} by either\n"
             "differing pixels: {}\n"
             "difference over the inked pixels: mean {:.1f}, largest {} levels of 255\n",
             figures.pipeline_inked, figures.canvas_inked, figures.either_inked, figures.differing,
             figures.mean_difference, figures.largest_difference);
}

ExitStatus run_compare(const CompareArguments& arguments) {
  if (arguments.output == "-" && output_is_terminal()) fail("will not write a PNG to a terminal");
  const RunOptions run = printing_run(arguments);
  if (arguments.configuration.is_typed("renderer")) {
    warn(run, "--renderer has no effect: compare uses both");
  }

  Job job = find_one_job(arguments.inputs(), run);
  // Under the canvas renderer every mesh has a stroke, in a colour that shows without its faces.
  job.options.renderer = RendererKind::canvas;
  job.name += ".compare";
  const std::filesystem::path output = plan_outputs({job}, arguments.output).front();
  if (is_svg(output)) fail("{}: compare shows pixels, so it cannot write SVG", output.string());
  const LoadedJob loaded = load_job(job, run);
  if (output != "-") ProtectedFiles(loaded.files).check(output);

  const RendererComparison comparison = naming(job.label(), [&] {
    DrawList list;
    loaded.scene.evaluate(moment_of(arguments.moment, loaded, run), list);
    return compare_renderers(std::move(list), run.simd);
  });
  if (comparison.either_inked == 0) {
    warn(run, job.label() + ": neither renderer shows an edge, a line or a point");
  }
  write_output(comparison.sheet, output, run);
  print_figures(comparison, output == "-" ? stderr : stdout);
  return ExitStatus::success;
}

}  // namespace

Command compare_command() {
  return make_command(
      "compare", "Draw a scene's edges with both renderers, side by side with their difference",
      {"pinhole compare scenes/cube.json --time 0.3",
       "pinhole compare part.stl --samples 16 -o both.png"},
      run_compare);
}

}  // namespace pinhole::cli
