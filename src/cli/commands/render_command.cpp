#include <algorithm>
#include <cstdio>

#include "base/fail.hpp"
#include "batch/jobs.hpp"
#include "batch/watch.hpp"
#include "cli/commands/commands.hpp"
#include "cli/options/scene_options.hpp"
#include "cli/options/values.hpp"
#include "cli/shell/console.hpp"
#include "os/streams.hpp"

namespace pinhole::cli {
namespace fs = std::filesystem;
namespace {

struct RenderCommandOptions : RenderRequest {
  SceneOptions scene;
  bool watch = false;
};

/// `--crop` alone magnifies by 1.
Magnification& magnification_of(RenderRequest& request) {
  return request.magnification ? *request.magnification
                               : request.magnification.emplace(Magnification{.factor = 1});
}

Crop parse_crop(const std::string& text) {
  const std::vector<std::string_view> parts = split(text, ',');
  if (parts.size() != 4) fail("expected x,y,width,height, not '{}'", text);
  const auto number = [&](int index, int low) {
    return static_cast<int>(parse_integer(parts[index], low, kMaxImageSide));
  };
  return {number(0, 0), number(1, 0), number(2, 1), number(3, 1)};
}

RenderResult render_all(const RenderCommandOptions& options) {
  const RunOptions run = options.scene.run();
  RenderResult result = render_files(find_jobs(options.scene.inputs(), run), options, run);
  if (!result.errors.empty() && result.images > 1) {
    print_error(fmt::format("{} of {} images failed", result.errors.size(), result.images));
  }
  return result;
}

ExitStatus run_render(const RenderCommandOptions& options) {
  if (options.output == "-" && output_is_terminal()) fail("will not write a PNG to a terminal");
  if (!options.watch) {
    return render_all(options).errors.empty() ? ExitStatus::success : ExitStatus::error;
  }

  const std::vector<fs::path>& inputs = options.scene.given.paths;
  if (options.output == "-" || std::ranges::count(inputs, "-") > 0) {
    fail("--watch works on files, not on standard input or output");
  }
  watch(inputs, [&] {
    std::vector<fs::path> files;
    try {
      // A scene that fails to load may be waiting for a file that it names.
      for (const fs::path& input : inputs) {
        std::ranges::copy(references_of({input}), std::back_inserter(files));
      }
      std::ranges::copy(render_all(options).files_read, std::back_inserter(files));
    } catch (const Error& error) {
      print_error(error.what());
    }
    if (std::fflush(stdout) != 0) fail("cannot write to standard output");
    if (!options.scene.quiet) print_note("watching for changes; Ctrl-C stops");
    return files;
  });
}

}  // namespace

Command render_command() {
  const auto request = std::make_shared<RenderCommandOptions>();
  return {
      "render",
      "Render scenes and models to images",
      scene_options(request->scene, InputCount::many,
                    {path_option("-o,--output", "PATH",
                                 "A .png, .jpg, .webp, .bmp, .tga or .svg file, a folder (default "
                                 "out), or - for a PNG "
                                 "on standard output",
                                 request->output),
                     time_option(request->moment),
                     frame_option(request->moment),
                     {"--magnify", "N",
                      "Draw each pixel as an N by N square, with its samples and the true edges",
                      [request](const std::string& n) {
                        magnification_of(*request).factor =
                            static_cast<int>(parse_integer(n, 1, kMaxImageSide));
                      }},
                     {"--crop", "X,Y,W,H", "Only these pixels",
                      [request](const std::string& box) {
                        magnification_of(*request).crop = parse_crop(box);
                      }},
                     flag("--survey", "Draw a model from every side, as its golden shows it",
                          request->survey),
                     passes_option(request->passes),
                     shard_option("inputs", [request](Shard shard) { request->shard = shard; }),
                     flag("--watch", "Render again on each save", request->watch)}),
      {"pinhole render scenes/f.json -D angle=90 -o f.png",
       "pinhole render models/ -o thumbs/ --size 256x256",
       "pinhole render part.stl --style technical --orthographic --views front,top,iso"},
      [request] { return run_render(*request); },
      &request->scene.configuration};
}

}  // namespace pinhole::cli
