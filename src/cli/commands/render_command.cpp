#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include "base/fail.hpp"
#include "batch/jobs.hpp"
#include "batch/watch.hpp"
#include "cli/commands/commands.hpp"
#include "cli/shell/console.hpp"
#include "options/drawing_options.hpp"
#include "os/streams.hpp"

namespace pinhole::cli {
namespace fs = std::filesystem;
namespace {

RenderResult render_all(const RenderArguments& arguments) {
  const RunOptions run = printing_run(arguments);
  RenderResult result =
      render_files(find_jobs(checked_inputs(arguments), run), arguments.request, run);
  if (!result.errors.empty() && result.images > 1) {
    print_error(fmt::format("{} of {} images failed", result.errors.size(), result.images));
  }
  return result;
}

ExitStatus run_render(const RenderArguments& arguments) {
  if (arguments.request.output == "-" && output_is_terminal()) {
    fail("will not write a PNG to a terminal");
  }
  if (!arguments.watch) {
    return render_all(arguments).errors.empty() ? ExitStatus::success : ExitStatus::error;
  }

  const std::vector<fs::path>& inputs = arguments.given.paths;
  if (arguments.request.output == "-" || std::ranges::count(inputs, "-") > 0) {
    fail("--watch works on files, not on standard input or output");
  }
  watch(inputs, [&] {
    std::vector<fs::path> files;
    try {
      // A scene that fails to load may be waiting for a file that it names.
      for (const fs::path& input : inputs) {
        std::ranges::copy(references_of({input}), std::back_inserter(files));
      }
      std::ranges::copy(render_all(arguments).files_read, std::back_inserter(files));
    } catch (const Error& error) {
      print_error(error.what());
    }
    if (std::fflush(stdout) != 0) fail("cannot write to standard output");
    if (!arguments.quiet) print_note("watching for changes; Ctrl-C stops");
    return files;
  });
}

}  // namespace

Command render_command() {
  return make_command(
      "render", "Render scenes and models to images",
      {"pinhole render scenes/f.json -D angle=90 -o f.png",
       "pinhole render models/ -o thumbs/ --size 256x256",
       "pinhole render part.stl --style technical --orthographic --views front,top,iso"},
      run_render);
}

}  // namespace pinhole::cli
