#include <algorithm>
#include <mutex>
#include <set>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "batch/batch.hpp"
#include "batch/image_output.hpp"
#include "batch/painter.hpp"
#include "batch/protected_files.hpp"
#include "batch/reporting.hpp"
#include "io/datasets/pass_files.hpp"
#include "io/svg/svg_file.hpp"
#include "os/file.hpp"
#include "os/paths.hpp"
#include "pinhole/batch.hpp"
#include "pinhole/survey.hpp"
#include "render/magnifier.hpp"

namespace pinhole {
namespace fs = std::filesystem;
namespace {

/// The images, and the passes beside them.
std::vector<fs::path> files_for(std::span<const fs::path> images, const PassRequest& passes) {
  std::vector<fs::path> files;
  for (const fs::path& image : images) {
    if (passes.color && image != "-") files.push_back(image);
    for (const std::string_view suffix : pass_suffixes(passes.others)) {
      files.push_back(pass_path(image, suffix));
    }
  }
  return files;
}

void check_request(const RenderRequest& request, std::span<const fs::path> images) {
  const bool is_vector = is_svg(images.front());
  if (is_vector && request.magnification) {
    fail("--magnify and --crop show pixels, so they cannot write SVG");
  }
  if (request.survey && (is_vector || request.magnification || request.passes.others.any() ||
                         request.moment.time || request.moment.frame)) {
    fail("--survey does not go with SVG, --magnify, --crop, --passes, --time or --frame");
  }
  if (!request.passes.others.any()) return;
  if (is_vector || request.magnification) {
    fail("--passes does not go with SVG, --magnify or --crop");
  }
  if (request.output == "-") {
    fail("--passes writes files beside the image; name a file or a folder");
  }
  std::set<std::string> names;
  for (const fs::path& file : files_for(images, request.passes)) {
    if (!names.insert(lower_case(file.native())).second) {
      fail("an image and another's pass would share {}", file.string());
    }
  }
}

/// One input's own files are checked as it loads. In a batch, an output that exists already could
/// belong to another input.
void check_batch_outputs(const std::vector<Job>& jobs, const std::vector<fs::path>& outputs) {
  if (jobs.front().input == jobs.back().input || std::ranges::all_of(outputs, is_absent)) return;
  const ProtectedFiles inputs(jobs);
  for (const fs::path& output : outputs) inputs.check(output);
}

Image survey_of(const LoadedJob& loaded, const RunOptions& run) {
  const Job& job = loaded.job;
  if (!loaded.model_scene) fail("{}: --survey is for model files", job.label());
  if (!job.view.empty() || job.options.model.sheet || job.options.turntable) {
    fail("--survey chooses its own views; leave out --views, --sheet and --turntable");
  }
  const Scene& model = *loaded.model_scene;
  SurveySheet sheet = naming(job.label(), [&] {
    return draw_survey(model, job.options, {0, run.simd});
  });
  if (sheet.is_blank) warn(run, job.label() + ": nothing is visible from any side");
  return std::move(sheet.image);
}

void render_one(const LoadedJob& loaded, const fs::path& output, const RenderRequest& request,
                const RunOptions& run) {
  const PassRequest& passes = request.passes;
  const ProtectedFiles inputs(loaded.files);
  for (const fs::path& file : files_for({&output, 1}, passes)) inputs.check(file);
  if (request.survey) return write_output(survey_of(loaded, run), output, run);
  const IdNames names = id_names_for(loaded, passes.others);

  Painter painter(run, passes.others);
  painter.paint_still(loaded, moment_of(request.moment, loaded, run));
  if (is_svg(output)) {
    write_file(output, as_bytes(naming(loaded.job.label(),
                                       [&] { return encode_svg(painter.list(), run.simd); })));
    if (run.callbacks.on_written) run.callbacks.on_written(output);
  } else if (const std::optional<Magnification>& lens = request.magnification) {
    write_output(
        naming(loaded.job.label(), [&] { return magnify(painter.list(), *lens, run.simd); }),
        output, run);
  } else if (passes.color) {
    write_output(painter.image(), output, run);
  }
  save_passes(painter.passes(), names, output);
  if (!run.callbacks.on_written) return;
  for (const fs::path& file : files_for({&output, 1}, {false, passes.others})) {
    run.callbacks.on_written(file);
  }
}

}  // namespace

RenderResult render_files(const std::vector<Job>& jobs, const RenderRequest& request,
                          const RunOptions& run) {
  // A stream has room for a scene itself, but not for its variants.
  if (request.output == "-" && jobs.size() > 1 && jobs.front().input == jobs.back().input &&
      jobs.front().view.empty()) {
    return render_files({jobs.front()}, request, run);
  }
  const std::vector<Job> share = jobs_of_shard(jobs, request.shard);
  if (share.empty()) return {};
  // Planned for all the jobs, so that every shard refuses the same things.
  const std::vector<fs::path> planned = plan_outputs(jobs, request.output);
  check_request(request, planned);
  const std::vector<fs::path> outputs =
      share.size() == jobs.size() ? planned : plan_outputs(share, request.output);
  check_batch_outputs(jobs, files_for(outputs, request.passes));

  RenderResult result{share.size()};
  std::mutex noting;
  result.errors = for_each_job(share, run, [&](std::size_t index, const LoadedJob& loaded) {
    {
      const std::scoped_lock lock(noting);
      result.files_read.insert(result.files_read.end(), loaded.files.begin(), loaded.files.end());
    }
    render_one(loaded, outputs[index], request, run);
  });
  std::erase(result.errors, std::string());
  return result;
}

}  // namespace pinhole
