#include "cli/shell/image_output.hpp"

#include <unistd.h>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "os/paths.hpp"
#include "pinhole/image_io.hpp"

namespace pinhole::cli {
namespace fs = std::filesystem;
namespace {

/// `-o` names a folder if it is one, ends in a slash or has no extension.
bool names_folder(const fs::path& output) {
  return is_folder(output) || (output != "-" && !output.has_extension());
}

}  // namespace

std::vector<fs::path> plan_outputs(const std::vector<Job>& jobs, const fs::path& output) {
  std::vector<fs::path> outputs;
  if (names_folder(output)) {
    for (const Job& job : jobs) outputs.push_back(output / (job.name + ".png"));
    return outputs;
  }
  if (output != "-" && !can_save_image_as(output)) {
    fail(
        "{}: cannot write this format; use .png, .jpg, .bmp or .tga, or end a folder's name with /",
        output.string());
  }
  if (output == "-" && isatty(STDOUT_FILENO) != 0) fail("will not write a PNG to a terminal");
  if (jobs.size() == 1) return {output};
  if (output == "-" || jobs.front().input != jobs.back().input) {
    fail("-o {} takes one image, but there are {}; name a folder", output.string(), jobs.size());
  }
  for (const Job& job : jobs) {
    outputs.push_back(output.parent_path() /
                      (output.stem().string() + "@" + job.view + output.extension().string()));
  }
  return outputs;
}

void write_output(const Image& image, const fs::path& output, bool quiet) {
  if (output == "-") {
    const Buffer<std::uint8_t> bytes = encode_png(image);
    if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) != bytes.size()) {
      fail("cannot write to standard output");
    }
    return;
  }
  save_image(image, output);
  if (!quiet) fmt::print("{}\n", output.string());
}

}  // namespace pinhole::cli
