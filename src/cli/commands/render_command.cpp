#include <algorithm>
#include <mutex>

#include "base/fail.hpp"
#include "cli/commands/commands.hpp"
#include "cli/options/moment_options.hpp"
#include "cli/options/values.hpp"
#include "cli/shell/batch.hpp"
#include "cli/shell/console.hpp"
#include "cli/shell/image_output.hpp"
#include "cli/shell/painter.hpp"
#include "cli/shell/protected_files.hpp"
#include "cli/shell/watch.hpp"
#include "os/paths.hpp"

namespace pinhole::cli {
namespace fs = std::filesystem;
namespace {

struct RenderRequest {
  SceneOptions scene;
  MomentOptions moment;
  std::filesystem::path output = "out/";
  bool watch = false;
};

/// One input's own files are checked as it loads. In a batch, an output that exists already could
/// belong to another input.
void check_batch_outputs(const std::vector<Job>& jobs, const std::vector<fs::path>& outputs) {
  if (jobs.front().input == jobs.back().input || std::ranges::all_of(outputs, is_absent)) return;
  const ProtectedFiles inputs(jobs);
  for (const fs::path& output : outputs) inputs.check(output);
}

/// Adds the files that it reads to `files_read`.
ExitStatus render_all(const RenderRequest& request, std::vector<fs::path>& files_read) {
  const std::vector<Job> jobs = find_jobs(request.scene);
  const std::vector<fs::path> outputs = plan_outputs(jobs, request.output);
  check_batch_outputs(jobs, outputs);

  std::mutex noting;
  const std::vector<std::string> errors =
      for_each_job(jobs, request.scene, [&](std::size_t index, const LoadedJob& loaded) {
        if (request.watch) {
          const std::lock_guard lock(noting);
          files_read.insert(files_read.end(), loaded.files.begin(), loaded.files.end());
        }
        if (outputs[index] != "-") ProtectedFiles(loaded.files).check(outputs[index]);
        Painter painter(request.scene);
        painter.paint_still(loaded, request.moment.moment_of(loaded.scene));
        write_output(painter.image(), outputs[index], request.scene.quiet);
      });

  const std::size_t failures = errors.size() - std::ranges::count(errors, std::string());
  if (failures > 0 && jobs.size() > 1) {
    print_error(fmt::format("{} of {} images failed", failures, jobs.size()));
  }
  return failures > 0 ? ExitStatus::error : ExitStatus::success;
}

ExitStatus run_render(const RenderRequest& request) {
  const std::vector<std::string>& inputs = request.scene.inputs;
  std::vector<fs::path> files_read;
  if (!request.watch) return render_all(request, files_read);

  if (request.output == "-" || std::ranges::count(inputs, "-") > 0) {
    fail("--watch works on files, not on standard input or output");
  }
  watch({inputs.begin(), inputs.end()}, [&] {
    files_read.clear();
    try {
      // A scene that fails to load may be waiting for a file that it names.
      for (const std::string& input : inputs) {
        for (const fs::path& file : references_of({input})) files_read.push_back(file);
      }
      render_all(request, files_read);
    } catch (const Error& error) {
      print_error(error.what());
    }
    std::fflush(stdout);
    if (!request.scene.quiet) print_note("watching for changes; Ctrl-C stops");
    return files_read;
  });
}

}  // namespace

Command render_command() {
  const auto request = std::make_shared<RenderRequest>();
  return {
      "render",
      "Render scenes and models to images",
      scene_options(
          request->scene, Inputs::many,
          {path_option("-o,--output", "PATH",
                       "A .png, .jpg, .bmp or .tga file, a folder (default out), or - for a PNG "
                       "on standard output",
                       request->output),
           request->moment.time_option(), request->moment.frame_option(),
           flag("--watch", "Render again on each save", request->watch)}),
      {"pinhole render scenes/f.json -D angle=90 -o f.png",
       "pinhole render models/ -o thumbs/ --size 256x256",
       "pinhole render part.stl --style technical --orthographic --views front,top,iso"},
      [request] { return run_render(*request); }};
}

}  // namespace pinhole::cli
