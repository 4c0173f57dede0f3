#include "base/fail.hpp"
#include "cli/commands/commands.hpp"
#include "cli/options/moment_options.hpp"
#include "cli/options/values.hpp"
#include "cli/shell/image_output.hpp"
#include "cli/shell/loaded_job.hpp"
#include "cli/shell/protected_files.hpp"
#include "render/comparison.hpp"

namespace pinhole::cli {
namespace {

struct CompareRequest {
  SceneOptions scene;
  MomentOptions moment;
  std::filesystem::path output = "out/";
};

void print_figures(const RendererComparison& figures, std::FILE* stream) {
  fmt::print(stream,
             "inked pixels: {} by the pipeline, {} by the canvas, {} by either\n"
             "differing pixels: {}\n"
             "difference over the inked pixels: mean {:.1f}, largest {} levels of 255\n",
             figures.pipeline_inked, figures.canvas_inked, figures.either_inked, figures.differing,
             figures.mean_difference, figures.largest_difference);
}

ExitStatus run_compare(CompareRequest request) {
  if (request.scene.renderer) warn(request.scene, "--renderer has no effect: compare uses both");
  // Under the canvas renderer every mesh has a stroke, in a colour that shows without its faces.
  request.scene.renderer = RendererKind::canvas;

  Job job = find_one_job(request.scene);
  job.name += ".compare";
  const std::filesystem::path output = plan_outputs({job}, request.output).front();
  const LoadedJob loaded = load_job(job, request.scene);
  if (output != "-") ProtectedFiles(loaded.files).check(output);

  const RendererComparison comparison = naming(job.label(), [&] {
    DrawList list;
    loaded.scene.evaluate(request.moment.moment_of(loaded.scene), list);
    return compare_renderers(std::move(list), request.scene.simd);
  });
  if (comparison.either_inked == 0) {
    warn(request.scene, job.label() + ": neither renderer shows an edge, a line or a point");
  }
  write_output(comparison.sheet, output, request.scene.quiet);
  print_figures(comparison, output == "-" ? stderr : stdout);
  return ExitStatus::success;
}

}  // namespace

Command compare_command() {
  const auto request = std::make_shared<CompareRequest>();
  return {
      "compare",
      "Draw a scene's edges with both renderers, side by side with their difference",
      scene_options(
          request->scene, Inputs::one,
          {path_option("-o,--output", "PATH",
                       "An image file, a folder (default out), or - for a PNG on standard output",
                       request->output),
           request->moment.time_option(), request->moment.frame_option()}),
      {"pinhole compare scenes/cube.json --time 0.3",
       "pinhole compare part.stl --samples 16 -o both.png"},
      [request] { return run_compare(*request); }};
}

}  // namespace pinhole::cli
