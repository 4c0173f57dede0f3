#include "batch/image_output.hpp"

#include "base/fail.hpp"
#include "base/text.hpp"
#include "batch/reporting.hpp"
#include "os/paths.hpp"
#include "pinhole/image_io.hpp"

namespace pinhole {
namespace fs = std::filesystem;
namespace {

/// `-o` names a folder if it is one, ends in a slash or has no extension.
bool names_folder(const fs::path& output) {
  return is_folder(output) || (output != "-" && !output.has_extension());
}

}  // namespace

bool is_svg(const fs::path& output) {
  return has_extension(output.native(), ".svg");
}

std::vector<fs::path> plan_outputs(const std::vector<Job>& jobs, const fs::path& output) {
  std::vector<fs::path> outputs;
  if (names_folder(output)) {
    for (const Job& job : jobs) outputs.push_back(output / (job.name + ".png"));
    return outputs;
  }
  if (output != "-" && !is_svg(output) && !can_save_image_as(output)) {
    fail(
        "{}: cannot write this format; use .png, .jpg, .webp, .bmp, .tga or .svg, or end a "
        "folder's name with /",
        output.string());
  }
  if (jobs.size() == 1) return {output};
  if (output == "-" || jobs.front().input != jobs.back().input) {
    fail("-o {} takes one image, but there are {}; name a folder", output.string(), jobs.size());
  }
  for (const Job& job : jobs) {
    outputs.push_back(output.parent_path() /
                      (output.stem().string() + (job.view.empty() ? "" : "@") + job.view +
                       output.extension().string()));
  }
  return outputs;
}

void write_output(const Image& image, const fs::path& output, const RunOptions& run) {
  if (output == "-") return write_stream(run, encode_png(image));
  save_image(image, output);
  if (run.callbacks.on_written) run.callbacks.on_written(output);
}

}  // namespace pinhole
